import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolStep } from '#shared/api/chat.ts';
import { Badge, formatCount } from '../../../ui/index.ts';
import { ThreadFiles } from '../../threads/index.ts';
import fold from './fold.module.css';
import styles from './steps.module.css';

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
  run_code: 'ran code',
  web_search: 'searched the web',
  web_fetch: 'read a web page',
};

function inWords({ tool, server, declined }: ToolStep): string {
  if (server !== undefined) return `${declined ? 'asked to use' : 'used'} ${tool} from ${server}`;
  return TOOL_WORDS[tool] ?? tool.replaceAll('_', ' ');
}

function Part({ name, text }: { name: string; text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>
        <pre tabIndex={0}>{text}</pre>
      </dd>
    </>
  );
}

function Step({ step, live }: { step: ToolStep; live: boolean }): ReactNode {
  const { server, detail, input, output, failed, declined, unfinished } = step;
  const line = (
    <>
      <b>{inWords(step)}</b>
      <span className="truncate" title={detail}>
        {detail}
      </span>
      {failed && <Badge tone="danger">Failed</Badge>}
      {declined && <Badge>Declined</Badge>}
      {unfinished && !live && <Badge tone="warning">Sent, with no result</Badge>}
    </>
  );
  if (input === undefined) return <li className={fold.step}>{line}</li>;
  return (
    <li>
      <details className={styles.call}>
        <summary className={fold.step}>
          {line}
          <ChevronRight size={13} aria-hidden />
        </summary>
        <dl className={styles.parts}>
          <Part name={server === undefined ? 'Code' : 'Arguments'} text={input} />
          <Part name="Result" text={output} />
        </dl>
      </details>
    </li>
  );
}

/** While the reply is `live`, the fold names the newest step. The files that the steps left stand outside it. */
export function Steps({ steps, live = false }: { steps: ToolStep[]; live?: boolean }): ReactNode {
  if (steps.length === 0) return null;
  const names = [...new Set(steps.slice(live ? -1 : 0).map(inWords))];
  const files = steps.flatMap((step) => step.files ?? []);
  return (
    <>
      <details className={fold.fold}>
        <summary>
          <ChevronRight size={13} aria-hidden />
          <span className="truncate">
            {formatCount(steps.length, 'step')} · {names.join(', ')}
          </span>
        </summary>
        <ol className={fold.inside}>
          {steps.map((step, index) => (
            <Step key={index} step={step} live={live} />
          ))}
        </ol>
      </details>
      {files[0] && <ThreadFiles threadId={files[0].threadId} named={files.map(({ name }) => name)} />}
    </>
  );
}
