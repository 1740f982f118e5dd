import { z } from 'zod';
import { undated } from './catalogue.ts';
import { connect, type Connection } from './connection.ts';

const ANSWER_WITHIN_MS = 2000;

const tokens = z.int().positive();
const Listed = z.object({ data: z.array(z.object({ id: z.string(), max_input_tokens: tokens.nullish() })) });
const OllamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
const LlamaServerProps = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) });

/** No server has to have these pages, so one that is missing, slow or of another shape only leaves the window unknown. */
async function optionalPage<Page>(
  connection: Connection,
  path: string,
  shape: z.ZodType<Page>,
): Promise<Page | undefined> {
  const [page] = await Promise.allSettled([
    connect(connection).get(path, { maxRetries: 0, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }),
  ]);
  return page.status === 'fulfilled' ? shape.safeParse(page.value).data : undefined;
}

/** The window that a local server has given a model, or null. Ollama says only while the model is loaded. */
export async function localWindow(connection: Connection, model: string): Promise<number | null> {
  const ollama = await optionalPage(connection, '/api/ps', OllamaLoaded);
  if (!ollama)
    return (await optionalPage(connection, '/props', LlamaServerProps))?.default_generation_settings.n_ctx ?? null;
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  return ollama.models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length ?? null;
}

/** The window that the list of models gives for one, or null. */
export async function listedWindow(connection: Connection, model: string): Promise<number | null> {
  const listed = await optionalPage(connection, '/v1/models?limit=1000', Listed);
  return listed?.data.find(({ id }) => undated(id) === undated(model))?.max_input_tokens ?? null;
}
