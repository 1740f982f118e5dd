import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolStep } from '#shared/api/chat.ts';
import { Badge, formatCount } from '../../../ui/index.ts';
import styles from './fold.module.css';

const TOOL_WORDS: Record<string, string> = {
  recall: 'searched memory',
  inspect: 'read a memory',
  propose_memory: 'proposed a memory',
  correct_memory: 'proposed a correction',
  forget: 'offered to forget',
  remind: 'set a reminder',
  agenda: 'looked at what is open',
  note: 'took a note',
  fork: 'forked',
  broadcast: 'told the other threads',
  write_working_memory: 'wrote to working memory',
  read_working_memory: 'read working memory',
  list_files: 'listed files',
  read_file: 'read a file',
  read_attachment: 'read an attachment',
  search_files: 'searched files',
  write_file: 'wrote a file',
  web_search: 'searched the web',
  web_fetch: 'read a web page',
};

function inWords(tool: string): string {
  return TOOL_WORDS[tool] ?? tool.replaceAll('_', ' ');
}

/** While the reply is `live`, the fold names the newest step. */
export function Steps({ steps, live = false }: { steps: ToolStep[]; live?: boolean }): ReactNode {
  if (steps.length === 0) return null;
  const names = [...new Set(steps.slice(live ? -1 : 0).map(({ tool }) => inWords(tool)))];
  return (
    <details className={styles.fold}>
      <summary>
        <ChevronRight size={13} aria-hidden />
        <span className="truncate">
          {formatCount(steps.length, 'step')} · {names.join(', ')}
        </span>
      </summary>
      <ol className={styles.inside}>
        {steps.map(({ tool, detail, failed }, index) => (
          <li key={index} className={styles.step}>
            <b>{inWords(tool)}</b>
            <span className="truncate" title={detail}>
              {detail}
            </span>
            {failed && <Badge tone="danger">Failed</Badge>}
          </li>
        ))}
      </ol>
    </details>
  );
}
