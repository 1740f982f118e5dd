import { clsx } from 'clsx';
import { type ComponentProps, createContext, isValidElement, memo, type ReactNode, Suspense, use, useRef } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import rehypeHighlight from 'rehype-highlight';
import remarkGfm from 'remark-gfm';
import { CopyButton } from '../controls/button.tsx';
import { mayHoldFormulas } from './formulas.ts';
import styles from './markdown.module.css';
import type * as Mathematics from './mathematics.ts';

/** Parsing takes more than linear time on some texts, so a longer one is shown as it is. */
const MOST_PARSED_CHARS = 60_000;
const OUTSIDE_LINK = /^(https?|mailto):/i;

type RenderAnchor = (name: string) => ReactNode;
const AnchorContext = createContext<RenderAnchor | undefined>(undefined);

function SafeLink({ href = '', children }: ComponentProps<'a'>): ReactNode {
  const renderAnchor = use(AnchorContext);
  if (href.startsWith('#')) return renderAnchor?.(href.slice(1)) ?? children;
  if (!OUTSIDE_LINK.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  );
}

/** Fetching an image would tell its server what was said, so only its description is shown. */
function WithheldImage({ alt = '' }: ComponentProps<'img'>): ReactNode {
  return <span className={styles.image}>Image not loaded{alt && `: ${alt}`}</span>;
}

function CodeBlock({ children }: ComponentProps<'pre'>): ReactNode {
  const code = useRef<HTMLPreElement>(null);
  const classes = isValidElement<{ className?: string }>(children) ? children.props.className : undefined;
  return (
    <div className={styles.code}>
      <div data-aside className={styles.codeBar}>
        <span>{/language-(\S+)/.exec(classes ?? '')?.[1] ?? 'text'}</span>
        <CopyButton label="Copy code" text={() => code.current?.textContent ?? ''} />
      </div>
      <pre ref={code} tabIndex={0}>
        {children}
      </pre>
    </div>
  );
}

const COMPONENTS: Components = {
  a: SafeLink,
  img: WithheldImage,
  pre: CodeBlock,
  h1: 'h2',
  input: ({ checked }) => (
    <span role="img" aria-label={checked ? 'Done' : 'To do'}>
      {checked ? '☑' : '☐'}
    </span>
  ),
  table: ({ children }) => (
    <div className={styles.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};
const REMARK: NonNullable<Options['remarkPlugins']> = [[remarkGfm, { singleTilde: false }]];
const REHYPE: NonNullable<Options['rehypePlugins']> = [rehypeHighlight];

let loading: Promise<typeof Mathematics> | undefined;

function loadMathematics(): Promise<typeof Mathematics> {
  return (loading ??= import('./mathematics.ts'));
}

function Drawn({ text, withFormulas = false }: { text: string; withFormulas?: boolean }): ReactNode {
  const mathematics = withFormulas ? use(loadMathematics()) : null;
  return (
    <ReactMarkdown
      components={COMPONENTS}
      remarkPlugins={[...REMARK, ...(mathematics?.remarkPlugins ?? [])]}
      rehypePlugins={[...(mathematics?.rehypePlugins ?? []), ...REHYPE]}
    >
      {mathematics?.prepare(text) ?? text}
    </ReactMarkdown>
  );
}

const Parsed = memo(function Parsed({ text }: { text: string }): ReactNode {
  if (text.length > MOST_PARSED_CHARS) return <p>{text}</p>;
  return (
    <Suspense fallback={<Drawn text={text} />}>
      <Drawn text={text} withFormulas={mayHoldFormulas(text)} />
    </Suspense>
  );
});

interface MarkdownProps {
  text: string;
  /** Draws a link to `#name` as something else, such as a citation. */
  renderAnchor?: RenderAnchor;
  className?: string;
}

/** Raw HTML is shown as text, no image is fetched, and only web and mail links are followed. */
export function Markdown({ text, renderAnchor, className }: MarkdownProps): ReactNode {
  return (
    <div className={clsx(styles.markdown, className)}>
      <AnchorContext value={renderAnchor}>
        <Parsed text={text} />
      </AnchorContext>
    </div>
  );
}
