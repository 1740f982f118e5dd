export const recall = ``;
