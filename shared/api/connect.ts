export const connectMethods = {};
