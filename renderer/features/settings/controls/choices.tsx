import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import styles from './choices.module.css';

export interface Choice<Value> {
  value: Value;
  title: string;
  /** What is gained and what is given up, in a line. */
  line: string;
  icon?: LucideIcon;
  badges?: ReactNode;
  aside?: ReactNode;
}

interface ChoicesProps<Value> {
  label: string;
  value: Value | null;
  choices: readonly Choice<Value>[];
  onChange: (value: Value) => void;
  /** Two to a row, in place of a list. */
  tiled?: boolean;
  disabled?: boolean;
}

/** Radio buttons that have room to explain themselves. */
export function Choices<Value extends string>({
  label,
  value,
  choices,
  onChange,
  tiled = false,
  disabled = false,
}: ChoicesProps<Value>): ReactNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={clsx(tiled ? styles.tiles : styles.list)}>
      {choices.map(({ icon: Icon, ...choice }) => (
        <label key={choice.value} className={styles.choice}>
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            disabled={disabled}
            onChange={() => onChange(choice.value)}
          />
          <span className={styles.words}>
            <span className={styles.title}>
              {Icon && <Icon aria-hidden />}
              {choice.title} {choice.badges}
            </span>{' '}
            <span className={styles.line}>{choice.line}</span>
          </span>
          {choice.aside && <span className={styles.aside}>{choice.aside}</span>}
        </label>
      ))}
    </div>
  );
}
