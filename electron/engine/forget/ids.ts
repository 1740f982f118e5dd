/** SQL for a list of ids of any length, bound as one JSON value. */
export const AMONG = 'IN (SELECT value FROM json_each(?))';

export function list(ids: Iterable<string>): string {
  return JSON.stringify([...ids]);
}
