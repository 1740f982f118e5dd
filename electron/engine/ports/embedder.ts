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
}
