/** The mean cosines that a model gives to pairs of each kind. One model's 0.8 is a paraphrase, and another's is noise. */
export interface Calibration {
  /** Of a question and a text that has nothing to do with it, and how much that varies. */
  chance: number;
  deviation: number;
  /** Of a question and its answer. */
  answer: number;
  /** Of two statements: on different subjects, on one subject, of one fact, and of one fact in two languages. */
  unrelated: number;
  related: number;
  paraphrase: number;
  translation: number;
}

/** A local embedding model. Every vector has unit length and `dimensions` components, 1024 at most. */
export interface Embedder {
  /** As the user named it: `light`, `0.6b`, or a file's name. */
  readonly name: string;
  /** Differs whenever vectors could: other weights, another prefix, another cut. */
  readonly fingerprint: string;
  readonly dimensions: number;
  /** Goes ahead of any backlog: it waits for one chunk at most. */
  embedQuery(text: string): Promise<Float32Array>;
  /** For each text, one vector for each of its chunks. A long text is chunked, never cut; a blank one has none. */
  embedDocuments(texts: readonly string[], signal?: AbortSignal): Promise<Float32Array[][]>;
  /** Measures the model. Without this, its cosines are taken to be on the standard scale already. */
  calibrate?(): Promise<Calibration>;
}
