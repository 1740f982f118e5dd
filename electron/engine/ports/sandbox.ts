export interface InputFile {
  name: string;
  bytes: Uint8Array;
}

export interface Computed {
  /** What it logged, and then the value of its last expression. */
  output: string;
  /** Null if it ran to its end. */
  error: string | null;
  /** None after an error. */
  written: { name: string; text: string }[];
}

export const SANDBOX_CAPS = {
  seconds: 15,
  memoryBytes: 256 * 2 ** 20,
  outputChars: 100_000,
  inputBytes: 50 * 2 ** 20,
  writtenBytes: 10 * 2 ** 20,
  writtenFiles: 20,
} as const;

/** Runs JavaScript that can reach nothing but the files that it is handed. */
export interface Sandbox {
  /** Rejects only when the signal fires. */
  run(code: string, files: readonly InputFile[], signal: AbortSignal): Promise<Computed>;
}
