import type { HeldFile } from '#shared/api/attachments.ts';
import { type Attachment, checkLoad, whyUnseen } from '#shared/attachment.ts';
import { ReverieError } from '#shared/errors.ts';
import { DAY, type Instant } from '#shared/time.ts';
import { type Context, newId, perEngine } from '../kernel/index.ts';
import type { GivenFile, ReadFile } from '../ports/attachment-reader.ts';
import { maskingNotice, safeToStore } from '../secrets/index.ts';
import { sightIn } from './sight.ts';

/** A window that is closed never says that it is done with its files. */
const HELD_FOR_MS = DAY;

export type Held = Attachment & Pick<ReadFile, 'bytes' | 'thumbnail' | 'passages'>;

/** In memory, so that a file which is taken back, or was meant for an incognito chat, never touches the disk. */
const heldBy = perEngine(() => new Map<string, { held: Held; shown: HeldFile; heldAt: Instant }>());

export function thumbnailUrl(jpeg: Uint8Array | null): string | null {
  return jpeg && `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}`;
}

export async function hold(ctx: Context, { name, base64 }: GivenFile, signal: AbortSignal): Promise<HeldFile> {
  const given = {
    name: safeToStore(name)
      .normalize()
      .replace(/\p{Cc}/gu, ' '),
    base64,
  };
  const { bytes, thumbnail, passages, masked, ...facts } = await ctx.readAttachment(given, signal);
  const file = { ...facts, id: newId(ctx.random, 'held'), size: bytes.length, hasText: passages.length > 0 };
  const shown = { ...file, thumbnail: thumbnailUrl(thumbnail) };
  heldBy(ctx).set(file.id, { held: { ...file, bytes, thumbnail, passages }, shown, heldAt: ctx.clock.now() });
  const body = maskingNotice(masked);
  if (body !== null)
    ctx.emit({ type: 'notice', title: `A secret was masked in ${given.name}`, body: `${body} Only its text is kept.` });
  return shown;
}

export function stillHeld(ctx: Context, ids: readonly string[]): HeldFile[] {
  return ids.flatMap((id) => heldBy(ctx).get(id)?.shown ?? []);
}

export function release(ctx: Context, ids: readonly string[]): null {
  for (const id of ids) heldBy(ctx).delete(id);
  return null;
}

export function releaseOld(ctx: Context): void {
  for (const [id, { heldAt }] of heldBy(ctx)) if (ctx.clock.now() - heldAt > HELD_FOR_MS) heldBy(ctx).delete(id);
}

export function heldFiles(ctx: Context, ids: readonly string[]): Held[] {
  const files = Array.from(new Set(ids), (id) => {
    const file = heldBy(ctx).get(id)?.held;
    if (file) return file;
    throw new ReverieError(
      'not-found',
      'A file is no longer held, as after a restart or if another window sent it. Remove it and attach it again.',
    );
  });
  checkLoad(files);
  return files;
}

export function assertSeen(ctx: Context, threadId: string, files: readonly Attachment[]): void {
  const why = files.length === 0 ? null : whyUnseen(sightIn(ctx, threadId), files);
  if (why !== null) throw new ReverieError('invalid-input', why);
}
