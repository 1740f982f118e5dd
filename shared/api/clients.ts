export const clientsMethods = {};
