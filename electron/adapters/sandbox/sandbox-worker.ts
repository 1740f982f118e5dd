import { parentPort, workerData } from 'node:worker_threads';
import type { Program, SandboxMessage } from './index.ts';
import { openFiles } from './files.ts';
import { interpret } from './interpret.ts';

const { code, files: given } = workerData as Program;
const tell = (message: SandboxMessage): void => parentPort?.postMessage(message);

const files = openFiles(given);
const error = await interpret(code, files, tell);
tell({ error, written: error === null ? files.written() : [] });
