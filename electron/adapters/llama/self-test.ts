import type { Embedder } from '../../engine/ports/embedder.ts';
import { qwen3Instruction } from './embedder.ts';
import { dot } from './vectors.ts';

/** Quantisation and a GPU's arithmetic each move a score a little. */
const TOLERANCE = 0.05;

interface Reference {
  cue: string;
  texts: [related: string, unrelated: string];
  scores?: [related: number, unrelated: number];
}

const EVERYDAY: Reference = {
  cue: 'Where do I live?',
  texts: ['I moved to Toronto in May.', 'My cat is called Biscuit.'],
};

/** Scores from the makers' own code: sentence-transformers, and Qwen's model card. */
const REFERENCES: Record<string, Reference> = {
  light: { ...EVERYDAY, scores: [0.353, 0.08] },
  multilingual: { ...EVERYDAY, cue: 'Wo wohne ich?', scores: [0.354, 0.16] },
  '0.6b': {
    cue: `${qwen3Instruction('Given a web search query, retrieve relevant passages that answer the query')}What is the capital of China?`,
    texts: [
      'The capital of China is Beijing.',
      'Gravity is a force that attracts two bodies towards each other. It gives weight to physical objects and is responsible for the movement of planets around the sun.',
    ],
    scores: [0.7646, 0.1414],
  },
};

/** Null if the model passes; otherwise what was wrong, in words. A model that cannot run at all throws. */
export async function selfTest(embedder: Embedder): Promise<string | null> {
  const { cue, texts, scores: expected } = REFERENCES[embedder.name] ?? EVERYDAY;
  // A reference cue carries its own instruction, so it is embedded as it stands.
  const [query] = expected ? (await embedder.embedDocuments([cue])).flat() : [await embedder.embedQuery(cue)];
  const vectors = (await embedder.embedDocuments(texts)).flat();
  const [related = 0, unrelated = 0] = vectors.map((vector) => (query ? dot(query, vector) : 0));
  const passed = expected
    ? Math.max(Math.abs(related - expected[0]), Math.abs(unrelated - expected[1])) <= TOLERANCE
    : related > unrelated;
  if (passed) return null;
  const wanted = expected ? `, not ${expected.map((score) => score.toFixed(2)).join(' and ')}` : '';
  return (
    `${embedder.name} failed its self-test: a related and an unrelated text scored ${related.toFixed(2)} and ${unrelated.toFixed(2)}${wanted}. ` +
    'Recall may be poor. Choose another model, or set REVERIE_BACKEND=cpu if this machine has a GPU.'
  );
}
