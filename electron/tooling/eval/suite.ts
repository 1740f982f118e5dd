import type { LanguageModel } from '../../engine/ports/language-model.ts';

export interface SuiteResult {
  /** Whether it met its targets. */
  passed: boolean;
  /** The figures, by name. */
  figures: Record<string, number | string>;
  /** What came out, for a person to read. */
  details: string[];
}

/** Runs the product's real prompts against a brain. */
export type Suite = (model: LanguageModel) => Promise<SuiteResult>;
