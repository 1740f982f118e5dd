import type { LanguageModel } from '../../engine/ports/language-model.ts';
import type { Half } from './life/schema.ts';

export interface SuiteResult {
  /** Whether it met its targets. */
  passed: boolean;
  /** A target that this brain cannot be held to, and which `passed` leaves out. */
  unmeasured?: string;
  /** The figures, by name. */
  figures: Record<string, number | string>;
  /** What came out, for a person to read. */
  details: string[];
}

/** Runs the product's real prompts against a brain. */
export type Suite = (model: LanguageModel, options: { half: Half }) => Promise<SuiteResult>;
