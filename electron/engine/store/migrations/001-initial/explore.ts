export const explore = ``;
