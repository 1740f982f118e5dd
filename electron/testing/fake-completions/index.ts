export { CHAT_MODEL, EMBEDDING_MODEL } from './pages.ts';
export { type FakeCompletions, startFakeCompletions } from './server.ts';
