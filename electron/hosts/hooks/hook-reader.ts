import { existsSync } from 'node:fs';
import { openingBriefing, promptBriefing, retrySubject } from '../../engine/clients/index.ts';
import { BOOKKEEPING, hasOpenRetry, isOfOlderFormat } from '../../engine/data/index.ts';
import { openReader } from '../wiring/reader.ts';
import type { HookCall } from './payload.ts';

/** Answers what needs no write, straight from the store. Null: it needs the whole engine. */
export async function answerByReading(storeFile: string, call: HookCall): Promise<string | null> {
  if (call.name === 'hooks.transcript' || (call.name === 'hooks.tool' && call.input.error !== null)) return null;
  if (!existsSync(storeFile)) return '';
  // Only a whole engine backs a store up before it migrates it.
  if (isOfOlderFormat(storeFile))
    await (await import('./hook-writer.ts')).callOwnEngine(process.env, { name: 'clients.wake', input: {} });
  const ctx = openReader(storeFile);
  try {
    if (call.name === 'hooks.start') return openingBriefing(ctx, call.input);
    if (call.name === 'hooks.prompt') return await promptBriefing(ctx, call.input, true);
    return hasOpenRetry(ctx, BOOKKEEPING, retrySubject(call.input)) ? null : '';
  } finally {
    ctx.store.close();
  }
}
