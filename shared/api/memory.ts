import { z } from 'zod';
import {
  type Block,
  type BlockPreview,
  type BlockVersion,
  type Edge,
  Id,
  Ids,
  MemoryText,
  Name,
  NoteType,
} from '../memory.ts';
import type { Verdict } from '../proposal.ts';
import type { Instant } from '../time.ts';
import { ANYONE, method } from './method.ts';

export interface Inspection {
  block: Block;
  weight: number;
  edgesIn: (Edge & { other: BlockPreview })[];
  edgesOut: (Edge & { other: BlockPreview })[];
  /** Oldest first. Empty for a block that no verdict has touched. */
  versions: (BlockVersion & { by: Verdict['by'] | null })[];
  /** The newest citations. `answer` is null where an outside client cited it; `weight` is what it rose to. */
  citedBy: { at: Instant; weight: number; answer: BlockPreview | null }[];
}

export interface TraceNode extends BlockPreview {
  quote: string | null;
  origin: Block['origin'];
  madeBy: string | null;
  threadTitle: string | null;
  sources: TraceNode[];
  /** Sources that were left out to keep the trace short. */
  omitted: number;
}

export interface CoreMemory {
  blocks: Block[];
  tokens: number;
  budget: number;
}

export const memoryMethods = {
  'memory.inspect': method(ANYONE, z.object({ id: Id }))
    .reads('memory', 'proposals')
    .returns<Inspection>(),
  'memory.trace': method(ANYONE, z.object({ id: Id }))
    .reads('memory', 'threads')
    .returns<TraceNode>(),
  'memory.core': method(ANYONE, z.object({ scope: Name.optional() }))
    .reads('memory', 'settings')
    .returns<CoreMemory>(),
  'memory.scopes': method(ANYONE, z.object({})).reads('memory', 'threads').returns<string[]>(),
  /** Takes a short-term note. */
  'memory.observe': method(
    ANYONE,
    z.object({ text: MemoryText, type: NoteType.default('observation'), scope: Name.optional() }),
  ).returns<{ id: string }>(),
  /** Reinforces memories that an answer rested on. */
  'memory.cite': method(ANYONE, z.object({ ids: Ids })).returns<{ cited: string[] }>(),
};
