import { z } from 'zod';
import { connect, type Connection } from './connection.ts';
import { explain } from './errors.ts';

interface ListedModel {
  id: string;
  name: string;
}

const LARGEST_PAGE = 1000;
const TIMEOUT_MS = 15_000;

// A local server lists ids alone, and Ollama with no model lists null.
const page = z.object({
  data: z
    .array(z.object({ id: z.string(), display_name: z.string().nullish(), lifecycle: z.string().nullish() }))
    .nullable(),
});

/** The models on offer. It costs nothing and needs a good key, so it is also the check of a key and an address. */
export async function listClaudeModels(connection: Connection, signal?: AbortSignal): Promise<ListedModel[]> {
  try {
    const response = await connect(connection)
      .models.list({ limit: LARGEST_PAGE }, { signal, timeout: TIMEOUT_MS, maxRetries: 0 })
      .asResponse();
    return (page.parse(await response.json()).data ?? [])
      .filter((model) => model.lifecycle !== 'retired')
      .map((model) => ({ id: model.id, name: model.display_name ?? model.id }));
  } catch (error) {
    throw explain(error, connection, signal);
  }
}
