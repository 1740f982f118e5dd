import { ArrowRight, BookOpen, Import, MessageCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './welcome.module.css';

export type Beginning = 'sample' | '/import' | '/chat';

const BEGINNINGS = [
  {
    to: 'sample',
    icon: BookOpen,
    title: 'Try the sample',
    line: 'A few months of model-written fiction, to see every view at work. It needs no key, and one click leaves it.',
  },
  {
    to: '/import',
    icon: Import,
    title: 'Bring a history',
    line: 'From ChatGPT, Claude, Claude Code or your notes. You see what it holds before anything is stored.',
  },
  {
    to: '/chat',
    icon: MessageCircle,
    title: 'Start with a clean page',
    line: 'Say “remember that…”, and watch the first proposal arrive.',
  },
] as const;

export function Beginnings({ onBegin }: { onBegin: (to: Beginning) => void }): ReactNode {
  return (
    <div className={styles.beginnings}>
      {BEGINNINGS.map(({ to, icon: Icon, title, line }) => (
        <button key={to} type="button" onClick={({ detail }) => detail > 1 || onBegin(to)}>
          <span className={styles.emblem}>
            <Icon size={20} aria-hidden />
          </span>
          <span className={styles.words}>
            <strong>{title}</strong> <small>{line}</small>
          </span>
          <ArrowRight aria-hidden />
        </button>
      ))}
    </div>
  );
}
