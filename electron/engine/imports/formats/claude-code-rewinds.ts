/** A line of a transcript, as a part of its tree. */
export interface Link {
  id: string;
  /** Null for a first line, and undefined where the file does not say. */
  parent: string | null | undefined;
  session: string | null | undefined;
  /** A `step` is a reply, a tool's result or a compaction. An `aside` is anything else. */
  is: 'prompt' | 'step' | 'aside';
}

interface Prompt {
  before: Prompt | undefined;
  /** The step or prompt that it was typed after. */
  after: string | undefined;
  /** The position of the last line that descends from it. */
  reaches: number;
  hasReply: boolean;
}

/**
 * The ids of the lines that were rewound: of two prompts typed at one point, the one that was not carried on, with all
 * that followed it. Other forks are parallel tool calls, and a parent may be missing, so one walk from the end would
 * lose real turns.
 */
export function rewoundLines(links: Link[]): Set<string> {
  const prompts: Prompt[] = [];
  const seen = new Map<string, { under: Prompt | undefined; point: string | undefined }>();
  for (const [position, { id, parent, session, is }] of links.entries()) {
    const start = { under: undefined, point: parent === null ? `\n${session ?? ''}` : undefined };
    let { under, point } = seen.get(parent ?? '') ?? start;
    if (under && is === 'step') under.hasReply = true;
    if (is === 'prompt') prompts.push((under = { before: under, after: point, reaches: position, hasReply: false }));
    if (is !== 'aside') point = id;
    if (under && is !== 'aside') under.reaches = position;
    seen.set(id, { under, point });
  }
  for (const { before, reaches } of prompts.toReversed())
    if (before) before.reaches = Math.max(before.reaches, reaches);
  const carriedOn = new Map(prompts.toSorted((a, b) => a.reaches - b.reaches).map((prompt) => [prompt.after, prompt]));
  const rewound = new Set<Prompt | undefined>();
  for (const prompt of prompts) {
    // Some writers give every line a null parent, so a first prompt counts only if the file links a reply to it.
    const isPlaced = prompt.after !== undefined && (prompt.hasReply || !prompt.after.startsWith('\n'));
    if (rewound.has(prompt.before) || (isPlaced && carriedOn.get(prompt.after) !== prompt)) rewound.add(prompt);
  }
  return new Set([...seen].filter(([, { under }]) => rewound.has(under)).map(([id]) => id));
}
