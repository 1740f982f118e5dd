import type { ModelsStatus } from '#shared/api/models.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import type { Settings } from '#shared/settings.ts';
import type { LanguageModel } from '../../engine/ports/language-model.ts';
import type { Account } from './account.ts';

const NO_KEY = new ReverieError('no-key', 'Claude needs an API key. Add one in Settings, or choose another model.');
const NONE_CHOSEN = new ReverieError('no-model', 'No local chat model has been chosen. Get one in Settings.');
/** Any figure would do: nothing is ever sent. */
const NOMINAL_CONTEXT_TOKENS = 8192;

interface Brain {
  status: ModelsStatus['brain'];
  model: LanguageModel | null;
}

/** `auto` never picks a local model: that takes gigabytes of memory, so the user has to ask for it. */
export function chooseBrain(
  { brain, chatModel, localModel }: Settings,
  account: Account,
  openLocal: (choice: string) => LanguageModel | ReverieError,
): Brain {
  if (brain === 'claude' || (brain === 'auto' && account.isSetUp())) {
    const problem = account.isSetUp() ? null : toFailure(NO_KEY);
    return { status: { kind: 'claude', model: chatModel, problem }, model: account.claude() };
  }
  if (brain !== 'local') return { status: { kind: 'none', model: null, problem: null }, model: null };
  const local = localModel === null ? NONE_CHOSEN : openLocal(localModel);
  const status = { kind: brain, model: localModel, problem: null };
  if (!(local instanceof ReverieError)) return { status, model: local };
  return { status: { ...status, problem: toFailure(local) }, model: localModel === null ? null : failing(local) };
}

/** A chosen model that is gone or damaged says so in the chat, where answering without it would hide the fault. */
function failing(error: ReverieError): LanguageModel {
  const free = { input: 0, output: 0 };
  return {
    describe: () => ({ model: 'local', contextTokens: NOMINAL_CONTEXT_TOKENS, usdPerMillion: free, web: false }),
    generate: () => Promise.reject(error),
  };
}
