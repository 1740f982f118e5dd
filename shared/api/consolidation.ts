export const consolidationMethods = {};
