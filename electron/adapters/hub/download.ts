import { statSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import pRetry from 'p-retry';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { checksumOf, parseChecksum, type Checksum } from './checksum.ts';
import { diskFailure } from './disk.ts';
import { requestFile, type Hub, type RemoteFile } from './request.ts';

const RETRIES = 3;
const FIRST_RETRY_MS = 250;
const STALL_MS = 60_000;

export interface Download extends RemoteFile {
  hub: Hub;
  destination: string;
  /** Used when the hub gives no checksum. */
  sha256?: string;
  signal?: AbortSignal;
  onBytes?: (done: number, total: number | undefined) => void;
}

/** Fetches one file, carrying on from what an earlier try left. `destination` appears only whole and checked. */
export async function downloadFile(download: Download): Promise<void> {
  const partial = `${download.destination}.part`;
  let furthest = sizeOf(partial);
  await pRetry(
    async () => {
      const checksum = (await transfer(download, partial)) ?? parseChecksum(download.sha256);
      if (checksum) await verify(download, partial, checksum);
    },
    {
      retries: RETRIES,
      minTimeout: FIRST_RETRY_MS,
      signal: download.signal,
      shouldRetry: ({ error }) => hasCode(error, 'download-failed'),
      // A poor line may drop many times in 5 GB: only a try that gets no further counts.
      shouldConsumeRetry: () => {
        const stuck = sizeOf(partial) <= furthest;
        furthest = Math.max(furthest, sizeOf(partial));
        return stuck;
      },
    },
  );
  await rename(partial, download.destination);
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

async function transfer(download: Download, partial: string): Promise<Checksum | undefined> {
  const connection = new AbortController();
  const watchdog = setTimeout(() => {
    connection.abort(new Error('timed out'));
  }, STALL_MS);
  const signal = download.signal ? AbortSignal.any([download.signal, connection.signal]) : connection.signal;
  try {
    const offset = sizeOf(partial);
    const { response, checksum } = await requestFile(download.hub, download, offset, signal);
    // 416: nothing lies beyond what is here already, which the checksum will confirm or not.
    if (response.status === 416) return checksum;
    const start = response.status === 206 ? offset : 0;
    const length = response.headers.get('content-length');
    await append(response, partial, start, (done) => {
      watchdog.refresh();
      download.onBytes?.(done, length === null ? undefined : start + Number(length));
    });
    return checksum;
  } catch (error) {
    download.signal?.throwIfAborted();
    if (error instanceof ReverieError) throw error;
    throw diskFailure(error, partial) ?? connectionFailure(error, download.hub);
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

async function append(response: Response, path: string, start: number, onBytes: (done: number) => void): Promise<void> {
  const body: AsyncIterable<Uint8Array> | Uint8Array[] = response.body ?? [];
  const file = await open(path, start > 0 ? 'a' : 'w');
  try {
    let done = start;
    for await (const bytes of body) {
      await file.appendFile(bytes);
      onBytes((done += bytes.length));
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

async function verify({ file, signal }: Download, partial: string, checksum: Checksum): Promise<void> {
  if ((await checksumOf(partial, checksum.kind, signal)) === checksum.hex) return;
  await rm(partial);
  throw new ReverieError('download-failed', `${file} did not match its checksum, and was discarded. Try again.`);
}

function connectionFailure(cause: unknown, hub: Hub): ReverieError {
  return new ReverieError(
    'download-failed',
    `The connection to ${new URL(hub.endpoint).host} failed. Check the network and try again: the download will carry on where it stopped.`,
    { cause },
  );
}
