import type { KeyboardEvent, ReactNode } from 'react';
import styles from './row.module.css';

interface RowProps {
  id: string;
  /** A tick box or an icon. */
  mark: ReactNode;
  text: string;
  /** The second line. */
  notes?: ReactNode;
  /** Always on show, at the end of the row. */
  aside?: ReactNode;
  /** Shown while the pointer or the focus is on the row. */
  tools?: ReactNode;
  settled?: boolean;
  /** What single keys do while the focus is in the row. */
  keys?: Record<string, () => unknown>;
}

const ROWS = '[data-today-row]';

function allRows(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(ROWS)];
}

/** Moves the focus to the next row or the one before, across sections. */
export function moveAmongRows(by: 1 | -1): void {
  const rows = allRows();
  const from = rows.findIndex((row) => row.contains(document.activeElement));
  rows[from < 0 ? 0 : from + by]?.focus();
}

export function focusRow(id: string): void {
  allRows()
    .find(({ dataset }) => dataset.todayRow === id)
    ?.focus();
}

export function Row({ id, mark, text, notes, aside, tools, settled = false, keys = {} }: RowProps): ReactNode {
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const run = keys[event.key];
    // A row's menu is elsewhere in the page, but React passes its keys up through here.
    const inRow = event.target instanceof Node && event.currentTarget.contains(event.target);
    if (!run || !inRow || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // The row is about to leave its place.
    moveAmongRows(1);
    run();
  }
  return (
    <li tabIndex={-1} className={styles.row} data-today-row={id} data-settled={settled} onKeyDown={onKeyDown}>
      <span className={styles.mark}>{mark}</span>
      <div className={styles.words}>
        <p dir="auto">{text}</p>
        <div className={styles.notes}>{notes}</div>
      </div>
      <div className={styles.tools}>{tools}</div>
      <div className={styles.aside}>{aside}</div>
    </li>
  );
}
