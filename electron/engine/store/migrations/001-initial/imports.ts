export const imports = ``;
