import { ArrowRight, BookOpen, Import, MessageCircle, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './welcome.module.css';

export type Beginning = 'sample' | '/import' | '/import?look' | '/chat';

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
    line: 'From ChatGPT, Claude, WhatsApp, your notes and more. You see what it holds before anything is stored.',
  },
  {
    to: '/import?look',
    icon: Search,
    title: 'Look for chats on this machine',
    line: 'In the usual folders of Claude Code, Codex, Gemini CLI, Cursor and LM Studio. You choose which are read.',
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
