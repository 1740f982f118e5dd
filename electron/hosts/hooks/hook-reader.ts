import { existsSync } from 'node:fs';
import type { Visitor } from '#shared/api/clients.ts';
import { admit, bearsOnAFailure, leaveReceipt, openingBriefing, promptBriefing } from '../../engine/clients/index.ts';
import { isOfOlderFormat } from '../../engine/data/index.ts';
import type { Paths } from '../wiring/paths.ts';
import { openReader } from '../wiring/reader.ts';
import type { HookCall } from './payload.ts';

/** Answers what needs no write, straight from the store. Null: it needs the whole engine. */
export async function answerByReading(paths: Paths, visitor: Visitor, call: HookCall): Promise<string | null> {
  if (call.name === 'hooks.transcript' || (call.name === 'hooks.tool' && call.input.error !== null)) return null;
  if (!existsSync(paths.storeFile)) return '';
  // Only a whole engine backs a store up before it migrates it.
  if (isOfOlderFormat(paths.storeFile))
    await (await import('./hook-writer.ts')).callOwnEngine(process.env, visitor, { name: 'clients.wake', input: {} });
  const ctx = openReader(paths);
  try {
    const admitted = admit(ctx, visitor, call.name);
    const { audience } = admitted;
    if (call.name === 'hooks.tool') return bearsOnAFailure(ctx, audience, call.input) ? null : '';
    const briefing =
      call.name === 'hooks.start'
        ? openingBriefing(ctx, audience, call.input)
        : await promptBriefing(ctx, audience, call.input, true);
    leaveReceipt(ctx, admitted, call.name, briefing);
    return briefing;
  } finally {
    ctx.store.close();
  }
}
