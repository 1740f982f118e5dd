import type { attachmentsMethods } from '#shared/api/attachments.ts';
import { HOUR } from '#shared/time.ts';
import { attachmentHolding, attachmentThumbnail, passagesOf, THE_USER } from '../data/index.ts';
import type { Feature } from '../kernel/index.ts';
import { hold, release, releaseOld, stillHeld, thumbnailUrl } from './held.ts';
import { bytesOf } from './keep.ts';

export { assertSeen, type Held, heldFiles, release } from './held.ts';
export { attachmentsSeenBy, copyAttachments, filesOf, keepFiles } from './keep.ts';
export { documentMarkup, filesInPrompt, type FilesInPrompt, withFiles } from './prompt.ts';

export const attachmentsFeature: Feature<typeof attachmentsMethods> = {
  handlers: {
    'attachments.add': (ctx, file, { signal }) => hold(ctx, file, signal),
    'attachments.held': (ctx, { ids }) => stillHeld(ctx, ids),
    'attachments.discard': (ctx, { ids }) => release(ctx, ids),
    'attachments.holding': (ctx, { blockId }) => attachmentHolding(ctx, blockId) ?? null,
    'attachments.thumbnail': (ctx, { id }) => thumbnailUrl(attachmentThumbnail(ctx, id)),
    'attachments.passages': (ctx, { id }) => passagesOf(ctx, THE_USER, id),
    'attachments.bytes': (ctx, { id }) => ({ base64: bytesOf(ctx, id).toString('base64') }),
  },
  chores: { 'release-attachments': { everyMs: HOUR, run: releaseOld } },
};
