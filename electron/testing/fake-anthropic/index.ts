export { type FakeReply, reply } from './replies.ts';
export type { FakeRequest } from './request.ts';
export { type FakeAnthropic, startFakeAnthropic } from './server.ts';
