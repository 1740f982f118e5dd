export const forget = ``;
