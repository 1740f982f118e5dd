export const clients = ``;
