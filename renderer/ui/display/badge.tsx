import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import styles from './badge.module.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export function Badge({
  tone = 'neutral',
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<'span'> & { tone?: Tone; icon?: LucideIcon }): ReactNode {
  return (
    <span className={clsx(styles.badge, styles[tone], className)} {...rest}>
      {Icon && <Icon size={12} aria-hidden />}
      {children}
    </span>
  );
}

const ON_MAC = navigator.userAgent.includes('Mac');
const KEY_NAMES: Record<string, string> = {
  $mod: ON_MAC ? '⌘' : 'Ctrl',
  Alt: ON_MAC ? '⌥' : 'Alt',
  Shift: '⇧',
  Enter: '↵',
  Escape: 'Esc',
  Backspace: '⌫',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
};

/** Takes keys as `useHotkeys` does. A `decorative` one stays out of its button's name. */
export function Kbd({ keys, decorative }: { keys: string; decorative?: boolean }): ReactNode {
  return (
    <span className={styles.keys} aria-hidden={decorative}>
      {keys.split(/[+ ](?=.)/).map((key, index) => (
        <kbd key={index}>{KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key)}</kbd>
      ))}
    </span>
  );
}
