import { isSameModel, type PresetName } from '#shared/providers.ts';
import { describeServed, type Served } from '../model-servers/index.ts';
import { connect, type Connection } from './connection.ts';
import { explain } from './errors.ts';

const LARGEST_PAGE = 1000;
const TIMEOUT_MS = 15_000;
const BESIDE_A_CALL_MS = 2000;

/** The models on offer. It costs nothing and needs a good key, so it is also the check of a key and an address. */
export async function listClaudeModels(
  connection: Connection,
  preset: PresetName | null = null,
  timeout = TIMEOUT_MS,
): Promise<Served> {
  try {
    const response = await connect(connection)
      .models.list({ limit: LARGEST_PAGE }, { timeout, maxRetries: 0 })
      .asResponse();
    return await describeServed(connection, preset, await response.json());
  } catch (error) {
    throw explain(error, connection, undefined);
  }
}

/** The window that the list gives for a model. No gateway has to have the list, so a failure only leaves it unknown. */
export async function listedWindow(connection: Connection, model: string): Promise<number | null> {
  const [listed] = await Promise.allSettled([listClaudeModels(connection, null, BESIDE_A_CALL_MS)]);
  if (listed.status === 'rejected') return null;
  return listed.value.models.find(({ id }) => isSameModel(id, model))?.contextTokens ?? null;
}
