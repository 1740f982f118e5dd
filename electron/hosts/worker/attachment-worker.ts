import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '#shared/errors.ts';
import { readAttachment } from '../../adapters/attachments/index.ts';
import type { GivenFile } from '../../engine/ports/attachment-reader.ts';
import type { AttachmentMessage } from './attachment.ts';

const message: AttachmentMessage = await readAttachment(workerData as GivenFile).then(
  (file) => ({ file }),
  (error: unknown) => ({ failure: toFailure(error) }),
);
parentPort?.postMessage(message);
