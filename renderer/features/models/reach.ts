import type { ChatModel } from '#shared/api/providers.ts';
import type { ToolServer } from '#shared/api/tools.ts';
import { inAList } from './words.ts';

export interface Reach {
  how: 'nothing' | 'stays' | 'leaves';
  words: string;
}

const ON_MACHINE = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/i;

/** How far what is said in a conversation goes. Where a program on this machine sends its input cannot be known. */
export function reachOf(chat: ChatModel, servers: readonly ToolServer[]): Reach {
  const { model, laterReadBy, privateMemory, searchesWeb } = chat;
  if (privateMemory === 'blocked') return { how: 'nothing', words: 'Nothing is sent' };
  const offered = servers.filter(
    ({ enabled, tools }) => model !== null && enabled && tools.some(({ permission }) => permission !== 'off'),
  );
  const remote = offered.filter(({ kind, target }) => kind === 'url' && !ON_MACHINE.test(target));
  const byTools = [...(searchesWeb ? ['the web'] : []), ...remote.map(({ name }) => name)];
  const tools = byTools.length > 0 ? [`tools can reach ${inAList(byTools)}`] : [];
  if (model && !model.onMachine) {
    const without = privateMemory === 'withheld' ? ', without private memory' : '';
    return { how: 'leaves', words: [`Leaves this machine for ${model.provider}${without}`, ...tools].join('; ') };
  }
  const ways = [...(laterReadBy.length > 0 ? [`background work sends it to ${inAList(laterReadBy)}`] : []), ...tools];
  if (ways.length > 0) return { how: 'leaves', words: `Answered here, but ${ways.join(', and ')}` };
  return { how: 'stays', words: `Stays on this machine${offered.length > 0 ? ', unless a tool sends it on' : ''}` };
}
