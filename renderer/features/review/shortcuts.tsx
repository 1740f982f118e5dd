import type { ReactNode } from 'react';
import { Dialog, Kbd } from '../../ui/index.ts';
import styles from './shortcuts.module.css';

const SHORTCUTS = [
  ['a', 'Approve'],
  ['r', 'Reject'],
  ['Shift+R', 'Reject with a reason'],
  ['l', 'Later'],
  ['p', 'Private, or not'],
  ['u', 'Undo'],
  ['j', 'Next'],
  ['k', 'Previous'],
  ['/', 'Search'],
  ['c', 'More of the conversation'],
  ['e', 'Edit'],
  ['$mod+Enter', 'Approve while editing'],
  ['Escape', 'Stop editing or selecting'],
  ['w', 'Rewrite it'],
  ['s', 'Split'],
  ['m', 'Merge into a memory'],
  ['x', 'Select'],
  ['Shift+J', 'Select and go on'],
  ['$mod+a', 'Select all'],
] as const;

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={onClose}>
      <dl className={styles.shortcuts}>
        {SHORTCUTS.map(([keys, label]) => (
          <div key={keys}>
            <dt>{label}</dt>
            <dd>
              <Kbd keys={keys} />
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
