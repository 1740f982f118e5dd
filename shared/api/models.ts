export type ModelsEvent = never;

export const modelsMethods = {};
