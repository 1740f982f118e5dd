import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';

/** A command's line holds its output, which Codex keeps to about a megabyte. */
const TAIL_BYTES = 4 * 2 ** 20;
const LOOKS = { most: 4, apartMs: 50 } as const;
/** Inside a string the quotes would be escaped, so no command's output can pass for this. */
const EXIT_CODE = /"exit_code":(-?\d+)/;

function tailOf(file: string): string {
  const handle = openSync(file, 'r');
  try {
    const { size } = fstatSync(handle);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(handle, tail, { position: size - tail.length });
    return tail.toString();
  } finally {
    closeSync(handle);
  }
}

/** Codex tells a hook a command's output and not how it ended. That is in its transcript, a moment later at most. */
export function codexExitCode(transcript: string | undefined, callId: string | undefined): number | null {
  if (transcript === undefined || callId === undefined || !existsSync(transcript)) return null;
  const id = `id":${JSON.stringify(callId)}`;
  for (let look = 0; look < LOOKS.most; look++) {
    if (look > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOKS.apartMs);
    const ending = tailOf(transcript)
      .split('\n')
      .findLast((line) => line.includes(id) && EXIT_CODE.test(line));
    if (ending !== undefined) return Number(EXIT_CODE.exec(ending)?.[1]);
  }
  return null;
}
