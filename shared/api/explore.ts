export const exploreMethods = {};
