import type { Socket } from 'node:net';

const NEWLINE = 0x0a;

/** Hands over each whole line, and drops the connection at one that is longer than `maxBytes`. */
export function readLines(socket: Socket, onLine: (line: string) => void, maxBytes = Infinity): void {
  let parts: Buffer[] = [];
  let size = 0;

  socket.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length && !socket.destroyed;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      parts.push(chunk.subarray(start, end));
      size += end - start;
      start = end + 1;
      if (size > maxBytes) socket.destroy();
      else if (newline !== -1) {
        const line = Buffer.concat(parts).toString();
        parts = [];
        size = 0;
        onLine(line);
      }
    }
  });
}
