import type { DreamEvent, Finding } from '#shared/api/dream.ts';
import { formatCount } from '../../../ui/index.ts';
import { STAGINGS } from '../words.ts';
import type { EventOf } from './story.ts';

const DRAWS: Record<EventOf<'drawn'>['why'], string> = {
  recent: 'It is new since the last dream.',
  novel: 'It is unlike what was known.',
  unresolved: 'It is a failure that has not been resolved.',
  unvisited: 'No dream has looked at it lately.',
  neighbour: 'It resembles another entry that was drawn.',
};

const FINDINGS: Record<Finding['kind'], string> = {
  lesson: 'Lesson',
  merge: 'Merge',
  contradiction: 'Contradiction',
};

interface Description {
  title: string;
  text: string;
  note?: string;
}

/** An event's output, in words. */
export function describe(event: DreamEvent): Description {
  switch (event.kind) {
    case 'drawn':
      return {
        title: `Drawn: ${event.why}`,
        text: DRAWS[event.why],
        note: event.fresh ? undefined : 'Dreams have had their say on it, so it leads to nothing by itself.',
      };
    case 'paired':
      return {
        title: event.related ? 'Related' : 'Not related',
        text: event.related ? event.why : 'They were shortlisted, and passed over.',
        note: `Similarity ${event.similarity.toFixed(2)}`,
      };
    case 'clustered':
      return {
        title: 'Cluster',
        text: `${formatCount(event.blockIds.length, 'entry', 'entries')}, joined by ${formatCount(event.causeIds.length, 'pair')}.`,
      };
    case 'found':
      return { title: FINDINGS[event.finding.kind], text: event.finding.text, note: event.finding.reason };
    case 'staged':
      return { title: STAGINGS[event.outcome].label, text: STAGINGS[event.outcome].why };
    case 'linked':
      return { title: `Edge: ${event.type}`, text: event.why, note: STAGINGS[event.outcome].why };
  }
}
