import { createHash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { parseLine } from '#shared/json.ts';
import { diskFailure } from '../disk.ts';

const SAMPLES = 256;
const SAMPLE_BYTES = 4096;

const Header = z.object({
  architecture: z.string(),
  /** What the file calls itself, if anything. */
  title: z.string().default(''),
  embeddingLength: z.coerce.number().positive(),
  contextLength: z.coerce.number().positive(),
  tokenizer: z.string().default(''),
  /** llama.cpp's number for how most of the weights are quantised. */
  fileType: z.coerce.number().optional(),
});
type Header = z.infer<typeof Header>;

export interface GgufFile extends Header {
  path: string;
  bytes: number;
  /** Changes when the weights do. */
  identity: string;
}

export function damagedModel(path: string, cause?: unknown): ReverieError {
  return new ReverieError(
    'model-damaged',
    `${basename(path)} is damaged, or is not a model that Reverie can run. Download it again in Settings or with "reverie memory init", or choose another.`,
    { cause },
  );
}

/** A header holds the whole vocabulary and can take a second to read, so it is remembered in `modelsFolder`. */
export async function inspectGguf(path: string, modelsFolder?: string): Promise<GgufFile> {
  const file = identify(path);
  if (modelsFolder === undefined) return { ...file, ...(await readHeader(path)) };
  const note = join(modelsFolder, '.headers', `${file.identity}.json`);
  const known = existsSync(note) ? parseLine(Header, await readFile(note, 'utf8')) : null;
  return { ...file, ...(known ?? (await remember(note, await readHeader(path)))) };
}

async function readHeader(path: string): Promise<Header> {
  const { gguf } = await import('@huggingface/gguf');
  try {
    const values = new Map<string, unknown>(Object.entries((await gguf(path, { allowLocalFile: true })).metadata));
    const architecture = z.string().parse(values.get('general.architecture'));
    return Header.parse({
      architecture,
      title: values.get('general.name'),
      tokenizer: values.get('tokenizer.ggml.model'),
      fileType: values.get('general.file_type'),
      embeddingLength: values.get(`${architecture}.embedding_length`),
      contextLength: values.get(`${architecture}.context_length`),
    });
  } catch (cause) {
    throw damagedModel(path, cause);
  }
}

async function remember(note: string, header: Header): Promise<Header> {
  try {
    await mkdir(dirname(note), { recursive: true });
    await writeFileAtomic(note, JSON.stringify(header));
  } catch (error) {
    // Models in a read-only or full folder still work, and start more slowly.
    if (!diskFailure(error, note)) throw error;
  }
  return header;
}

/** Tells weights apart by a megabyte drawn evenly from the file: hashing all of 5 GB would hold up every start. */
function identify(path: string): Omit<GgufFile, keyof Header> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const { size } = fstatSync(descriptor);
    const hash = createHash('sha256').update(String(size));
    const sample = Buffer.alloc(SAMPLE_BYTES);
    for (let index = 0; index < SAMPLES; index++) {
      const position = Math.floor((Math.max(0, size - SAMPLE_BYTES) * index) / (SAMPLES - 1));
      hash.update(sample.subarray(0, readSync(descriptor, sample, 0, SAMPLE_BYTES, position)));
    }
    return { path, bytes: size, identity: hash.digest('hex') };
  } catch (cause) {
    throw new ReverieError('no-model', `The model file ${path} cannot be opened. Check the path, or choose another.`, {
      cause,
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
