export const forgetMethods = {};
