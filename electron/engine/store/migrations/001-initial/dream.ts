export const dream = ``;
