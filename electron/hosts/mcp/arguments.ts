import { z } from 'zod';

/** Models fill in every argument that they are shown, so an optional one that is `""` or null counts as absent. */
export function lenient<Schema extends z.ZodObject<z.ZodRawShape>>(schema: Schema): z.ZodType<z.output<Schema>> {
  const isBlank = ([name, value]: [string, unknown]): boolean => {
    const field = schema.shape[name];
    const blank = value === null || (typeof value === 'string' && value.trim() === '');
    return blank && field !== undefined && z.safeParse(field, undefined).success;
  };
  return z.preprocess(
    (given) =>
      typeof given === 'object' && given !== null
        ? Object.fromEntries(Object.entries(given).filter((entry) => !isBlank(entry)))
        : given,
    schema,
  );
}
