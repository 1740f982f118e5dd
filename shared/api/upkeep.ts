export const upkeepMethods = {};
