/** The start of a name that Windows takes for a device, whatever extension follows. */
export const DEVICE_NAME = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))/i;
