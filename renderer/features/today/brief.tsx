import { type ReactNode, useEffect } from 'react';
import type { Today } from '#shared/api/today.ts';
import { Tooltip, useAction } from '../../ui/index.ts';
import { focusRow } from './row.tsx';
import styles from './today.module.css';

/** The list never waits for it, and a model that fails leaves the view as it is without one. */
export function Brief({ today: { brief, briefWanted } }: { today: Today }): ReactNode {
  const { run: write } = useAction('today.brief', { inline: true });
  useEffect(() => {
    if (briefWanted) void write({});
  }, [briefWanted, write]);
  if (!brief) return null;
  const cited = [...new Set(brief.lines.flatMap(({ sources }) => sources.map(({ id }) => id)))];
  return (
    <section aria-label="Brief" className={styles.brief} title={`Written by ${brief.madeBy}`}>
      {brief.lines.map(({ text, sources }, index) => (
        <p key={index} dir="auto">
          {text}
          {sources.map(({ id, text: source }) => (
            <Tooltip key={id} label={source}>
              <button
                type="button"
                aria-label={`Source ${cited.indexOf(id) + 1}: ${source}`}
                onClick={() => focusRow(id)}
              >
                {cited.indexOf(id) + 1}
              </button>
            </Tooltip>
          ))}
        </p>
      ))}
    </section>
  );
}
