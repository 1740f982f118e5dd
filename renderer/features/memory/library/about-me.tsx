import { ArrowDown, Info, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CoreMemory } from '#shared/api/memory.ts';
import type { Block } from '#shared/memory.ts';
import {
  Button,
  formatNumber,
  IconButton,
  LevelIcon,
  Loaded,
  openInspector,
  PageBody,
  Progress,
  Section,
  useQuery,
} from '../../../ui/index.ts';
import { BlockRow } from '../block-row.tsx';
import { useChanges, useMove } from '../changes.ts';
import { MemoryEditor } from '../memory-editor.tsx';
import styles from './about-me.module.css';

const CANDIDATES = 5;

function CoreLine({ block }: { block: Block }): ReactNode {
  const change = useChanges();
  const move = useMove();
  const [state, setState] = useState<'unopened' | 'editing' | 'closed'>('unopened');
  const save = async (text: string, seen: number | undefined): Promise<boolean> =>
    text === block.text ||
    change(() => 'Saved', [(client) => client.call('memory.edit', { id: block.id, text, seen })]);
  return (
    <li className={styles.line}>
      <LevelIcon level="core" decorative />
      {state === 'editing' ? (
        <MemoryEditor label="Core memory" block={block} onSave={save} onClose={() => setState('closed')} />
      ) : (
        <>
          <button
            type="button"
            dir="auto"
            title="Edit"
            autoFocus={state === 'closed'}
            className={styles.text}
            onClick={() => setState('editing')}
          >
            {block.text}
          </button>
          <span className={styles.tools}>
            <IconButton size="sm" icon={Info} label="Why I believe this" onClick={() => openInspector(block.id)} />
            <IconButton
              size="sm"
              icon={ArrowDown}
              label="Demote to knowledge"
              onClick={() => void move('demote', [block])}
            />
          </span>
        </>
      )}
    </li>
  );
}

function NewLine(): ReactNode {
  const change = useChanges();
  const [adding, setAdding] = useState(false);
  const save = (text: string): Promise<boolean> =>
    change(() => 'Added to core', [(client) => client.call('memory.remember', { text, level: 'core' })]);
  return adding ? (
    <MemoryEditor label="New core memory" onSave={save} onClose={() => setAdding(false)} />
  ) : (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add something about you
    </Button>
  );
}

function Core({ blocks, tokens, budget }: CoreMemory): ReactNode {
  const byScope = [...Map.groupBy(blocks, ({ scope }) => scope)].sort(([one], [other]) =>
    (one ?? '').localeCompare(other ?? ''),
  );
  return (
    <div className={styles.page}>
      <div className={styles.intro}>
        <div>
          <h2>About me</h2>
          <p>
            {blocks.length > 0
              ? 'Reverie reads this before every answer. Click a line to change it.'
              : 'Nothing yet. What you write here, Reverie reads before every answer.'}
          </p>
        </div>
        <div className={styles.budget}>
          {formatNumber(tokens)} of {formatNumber(budget)} tokens
          <Progress label="Core memory’s token budget" share={tokens / budget} colour="var(--level-core)" />
        </div>
      </div>
      {byScope.map(([scope, lines]) => (
        <div key={scope}>
          {scope !== null && <h3>In {scope}</h3>}
          <ul>
            {lines.map((block) => (
              <CoreLine key={block.id} block={block} />
            ))}
          </ul>
        </div>
      ))}
      <div>
        <NewLine />
      </div>
    </div>
  );
}

function Candidates(): ReactNode {
  const move = useMove();
  const filter = { level: 'knowledge', tier: 'ltm' } as const;
  const cited = useQuery('memory.list', { filter, sort: 'cited', limit: CANDIDATES }).data?.blocks ?? [];
  const blocks = cited.filter(({ citations }) => citations > 1);
  if (blocks.length === 0) return null;
  return (
    <Section title="Often needed" hint="Knowledge that answers keep citing. In core, it would not have to be recalled.">
      <ul>
        {blocks.map((block) => (
          <li key={block.id} className={styles.candidate}>
            <BlockRow block={block}>cited {block.citations} times</BlockRow>
            <Button size="sm" onClick={() => void move('promote', [block])}>
              Promote
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function AboutMe(): ReactNode {
  const core = useQuery('memory.core', {});
  return (
    <PageBody narrow>
      <Loaded query={core}>{(memory) => <Core {...memory} />}</Loaded>
      <Candidates />
    </PageBody>
  );
}
