import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { LIMITS } from '#shared/limits.ts';
import { IconButton, SearchField } from '../../../ui/index.ts';
import styles from './find.module.css';
import type { Find } from './use-find.ts';

function tallyText({ tally, error }: Find): string {
  if (error) return error.message;
  if (tally === null) return '';
  return tally.total === 0 ? 'No matches' : `${tally.at.toLocaleString()} of ${tally.total.toLocaleString()}`;
}

export function FindBar({ find }: { find: Find }): ReactNode {
  const { typed, tally, openings, step } = find;
  const field = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<Element>(null);
  const none = !tally?.total;

  useEffect(() => {
    cameFrom.current ??= document.activeElement;
    field.current?.focus();
    field.current?.select();
  }, [openings]);

  function close(): void {
    if (cameFrom.current instanceof HTMLElement) cameFrom.current.focus({ preventScroll: true });
    find.close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && event.target === field.current) step(event.shiftKey ? 1 : -1);
  }

  return (
    <search aria-label="In this conversation" className={styles.bar} onKeyDown={onKeyDown}>
      <SearchField
        ref={field}
        label="Find in this conversation"
        value={typed ?? ''}
        maxLength={LIMITS.cueChars}
        onChange={find.type}
        className={styles.field}
      />
      <output className={styles.tally}>{tallyText(find)}</output>
      <IconButton
        repeats
        icon={ChevronUp}
        label="Earlier match"
        keys="Enter"
        disabled={none}
        onClick={() => step(-1)}
      />
      <IconButton
        repeats
        icon={ChevronDown}
        label="Later match"
        keys="Shift+Enter"
        disabled={none}
        onClick={() => step(1)}
      />
      <IconButton icon={X} label="Stop finding" keys="Escape" onClick={close} />
    </search>
  );
}
