import type { ReactNode } from 'react';
import { Dialog, Kbd } from '../../ui/index.ts';
import styles from './shortcuts.module.css';

const BY_PAGE = [
  ['a', 'Approve what is not struck out'],
  ['x', 'Strike out a line'],
  ['Shift+X', 'Strike out all'],
  ['e', 'Edit a line'],
  ['l', 'Leave a line for later'],
  ['o', 'Open a line with its sources'],
  ['j', 'Next line'],
  ['k', 'Previous line'],
  ['Shift+J', 'Next group'],
  ['Shift+K', 'Previous group'],
  ['u', 'Undo'],
] as const;

const ONE_BY_ONE = [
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

export function Shortcuts({ byPage, onClose }: { byPage: boolean; onClose: () => void }): ReactNode {
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={onClose}>
      <dl className={styles.shortcuts}>
        {(byPage ? BY_PAGE : ONE_BY_ONE).map(([keys, label]) => (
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
