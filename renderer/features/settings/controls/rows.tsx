import { type ReactNode, useState } from 'react';
import type { SettingKey, Settings } from '#shared/settings.ts';
import { Field, Input, Switch } from '../../../ui/index.ts';
import { type PanelProps, useChange } from '../use-change.ts';
import styles from '../settings.module.css';
import { readTyped } from './typed.ts';

type KeysOf<Value> = { [Key in SettingKey]: Settings[Key] extends Value ? Key : never }[SettingKey];

interface RowProps<Value> extends PanelProps {
  name: KeysOf<Value>;
  label: string;
  hint: string;
}

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.rows}>{children}</div>;
}

/** A row that is not one control: something to read, with buttons beside it. */
export function Row({ title, hint, children }: { title: ReactNode; hint: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.row}>
      <div>
        <div className={styles.rowTitle}>{title}</div>
        <div className={styles.faint}>{hint}</div>
      </div>
      {children}
    </div>
  );
}

export function SwitchRow({ settings, name, label, hint }: RowProps<boolean>): ReactNode {
  const change = useChange();
  return (
    <Field row label={label} hint={hint}>
      <Switch checked={settings[name]} onChange={(on) => void change({ [name]: on })} />
    </Field>
  );
}

/** Saved on Enter or on leaving the field. With a `unit`, it takes a number. */
export function TypedRow({
  settings,
  name,
  label,
  hint,
  unit,
}: RowProps<number | string | null> & { unit?: string }): ReactNode {
  const change = useChange();
  const [draft, setDraft] = useState<{ text: string; problem?: string } | null>(null);

  function save(): void {
    if (draft === null) return;
    const reading = readTyped(name, draft.text, unit === undefined ? 'text' : 'number');
    setDraft('problem' in reading ? { ...draft, ...reading } : null);
    if ('changes' in reading) void change(reading.changes);
  }

  return (
    <Field row label={label} hint={hint} error={draft?.problem}>
      <span className={unit === undefined ? styles.wide : styles.measure}>
        <Input
          value={draft?.text ?? settings[name] ?? ''}
          inputMode={unit === undefined ? 'text' : 'decimal'}
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => setDraft({ text: event.target.value })}
          onBlur={save}
          onKeyDown={({ key }) => {
            if (key === 'Enter') save();
            if (key === 'Escape') setDraft(null);
          }}
        />
        {unit}
      </span>
    </Field>
  );
}
