export { openSession, parseLine, type Session } from '#shared/session.ts';
