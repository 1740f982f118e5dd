export type ImportsEvent = never;

export const importsMethods = {};
