export const capture = ``;
