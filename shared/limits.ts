/** Far above real use. Past one of these, a call is refused at once with `too-large`. */
export const LIMITS = {
  messageChars: 4_000_000,
  memoryChars: 20_000,
  cueChars: 20_000,
  nameChars: 500,
  idsPerCall: 10_000,
  requestBytes: 32 * 1024 * 1024,
} as const;
