export const dreamMethods = {};
