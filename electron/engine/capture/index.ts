import type { captureMethods } from '#shared/api/capture.ts';
import type { Feature } from '../kernel/index.ts';
import { CAPTURE_JOB, captureJob, finishCapture } from './per-turn.ts';
import { rememberMessage } from './remember-message.ts';

export { afterTurn } from './per-turn.ts';

export const captureFeature: Feature<typeof captureMethods> = {
  jobs: { [CAPTURE_JOB]: captureJob },
  handlers: {
    'capture.finish': (ctx, { threadId }, { signal }) => finishCapture(ctx, threadId, signal),
    'capture.rememberMessage': (ctx, { messageId }, { signal }) => rememberMessage(ctx, messageId, signal),
  },
};
