export const consolidation = ``;
