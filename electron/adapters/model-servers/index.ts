// What the adapters of the two APIs have in common.
export * from './http.ts';
export * from './prompt.ts';
export * from './schema.ts';
export * from './served.ts';
