import { Info, Lock, PenLine, Plus, Quote, Scissors } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Page, PageLine } from '#shared/api/pages.ts';
import {
  Badge,
  Button,
  conversationPath,
  formatCount,
  formatDate,
  formatFactDay,
  formatNumber,
  IconButton,
  LevelIcon,
  navigate,
  openInspector,
  pagePath,
  Popover,
  Section,
  useHotkeys,
} from '../../ui/index.ts';
import { MemoryEditor, useChanges } from '../memory/index.ts';
import { mentionsIn, namesOf } from './mentions.ts';
import styles from './page.module.css';

function Sources({ line: { sources, createdAt } }: { line: PageLine }): ReactNode {
  const [first] = sources;
  if (!first) return <span className={styles.footnote}>{formatDate(createdAt)}</span>;
  const day = formatDate(first.createdAt);
  const trigger = (
    <button type="button" aria-label={`${formatCount(sources.length, 'source')}, ${day}`} className={styles.footnote}>
      <Quote size={10} aria-hidden />
      {day}
      {sources.length > 1 && ` +${sources.length - 1}`}
    </button>
  );
  return (
    <Popover label="Sources" trigger={trigger}>
      <ul className={styles.sources}>
        {sources.map(({ blockId, threadId, quote, speaker, title, createdAt: saidAt }) => (
          <li key={blockId}>
            <button
              type="button"
              className={styles.passage}
              onClick={() =>
                threadId === null ? openInspector(blockId) : navigate(conversationPath(threadId, blockId))
              }
            >
              {quote !== null && <q dir="auto">{quote}</q>}
              <small>{[speaker, title ?? 'From memory', formatDate(saidAt)].filter(Boolean).join(' · ')}</small>
            </button>
          </li>
        ))}
      </ul>
    </Popover>
  );
}

function Line({ line, page }: { line: PageLine; page: Page }): ReactNode {
  const { id, version, text, level, scope, validUntil } = line;
  const change = useChanges();
  const [state, setState] = useState<'unopened' | 'editing' | 'closed'>('unopened');
  const save = async (typed: string, seen: number | undefined): Promise<boolean> =>
    typed === text || change(() => 'Corrected', [(client) => client.call('memory.edit', { id, text: typed, seen })]);
  const prune = (): void =>
    void change(() => 'Taken out of recall', [(client) => client.call('memory.prune', { id, seen: version })]);

  function editUnlessBusy({ target, currentTarget }: MouseEvent): void {
    if (target === currentTarget && getSelection()?.isCollapsed) setState('editing');
  }

  return (
    <li className={styles.line}>
      <span className={styles.bullet}>{level === 'core' && <LevelIcon level="core" />}</span>
      {state === 'editing' ? (
        <MemoryEditor
          label="Memory"
          block={{ ...line, status: 'active' }}
          onSave={save}
          onClose={() => setState('closed')}
        />
      ) : (
        <>
          <div dir="auto" className={styles.words} onClick={editUnlessBusy}>
            {mentionsIn(text, [page, ...page.related]).map((part, index) =>
              part.page && part.page !== page ? (
                <Link key={index} href={pagePath(part.page.id)}>
                  {part.text}
                </Link>
              ) : (
                part.text
              ),
            )}{' '}
            <span className={styles.notes}>
              {line.private && <Lock size={11} role="img" aria-label="Private" />}
              {scope !== null && scope.toLowerCase() !== page.name.toLowerCase() && <Badge>In {scope}</Badge>}
              {validUntil !== null && <Badge>Until {formatFactDay(validUntil)}</Badge>}
              <Sources line={line} />
            </span>
          </div>
          <span className={styles.tools}>
            <IconButton
              size="sm"
              icon={PenLine}
              label="Edit"
              autoFocus={state === 'closed'}
              onClick={() => setState('editing')}
            />
            <IconButton size="sm" icon={Info} label="Why I believe this" onClick={() => openInspector(id)} />
            <IconButton size="sm" icon={Scissors} label="Prune from recall" onClick={prune} />
          </span>
        </>
      )}
    </li>
  );
}

function NewLine({ page }: { page: Page }): ReactNode {
  const change = useChanges();
  const [adding, setAdding] = useState(false);
  useHotkeys({ n: () => setAdding(true) });

  function save(typed: string): Promise<boolean> {
    // It must say whom it is about wherever it is recalled.
    const names = namesOf(page).map((name) => ({ name }));
    const text = mentionsIn(typed, names).some((part) => part.page) ? typed : `${page.name}: ${typed}`;
    // One open line would tell clients of a page that they knew nothing of.
    const isPrivate = page.lines.length > 0 && page.lines.every((line) => line.private);
    return change(
      () => (isPrivate ? 'Remembered, as private' : 'Remembered'),
      [(client) => client.call('pages.write', { id: page.id, text, private: isPrivate || undefined })],
    );
  }

  return adding ? (
    <MemoryEditor label={`Something about ${page.name}`} onSave={save} onClose={() => setAdding(false)} />
  ) : (
    <Button size="sm" variant="ghost" icon={Plus} keys="n" onClick={() => setAdding(true)}>
      Add a line
    </Button>
  );
}

export function Lines({ page, onMore }: { page: Page; onMore: (() => void) | undefined }): ReactNode {
  const { lines, memories } = page;
  return (
    <Section title="What Reverie believes">
      {lines.length === 0 ? (
        <p className={styles.faint}>Nothing yet. What you approve or write about {page.name} is kept here.</p>
      ) : (
        <ul>
          {lines.map((line) => (
            <Line key={line.id} line={line} page={page} />
          ))}
        </ul>
      )}
      <div className={styles.after}>
        <NewLine page={page} />
        {onMore && lines.length < memories && (
          <Button size="sm" variant="ghost" onClick={onMore}>
            Show more of the {formatNumber(memories)}
          </Button>
        )}
      </div>
    </Section>
  );
}
