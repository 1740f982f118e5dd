import { AlarmClock, Bell, Check, Flag, Folder, Hourglass, Lock, LockOpen, Repeat, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Item, ItemSource } from '#shared/api/today.ts';
import { conversationPath, formatDate, IconButton, openInspector, toast, useAction } from '../../ui/index.ts';
import { type Here, nameOfDay, whenOf } from './days.ts';
import styles from './row.module.css';
import { Row } from './row.tsx';
import { SnoozeMenu } from './snooze-menu.tsx';
import { useItemActions } from './use-items.ts';

interface ItemProps {
  item: Item;
  here: Here;
}

function Source({ source: { blockId, threadId, quote, saidAt } }: { source: ItemSource }): ReactNode {
  const shared = {
    className: 'truncate',
    title: `Said on ${formatDate(saidAt)}`,
    children: quote === null ? `Asked for on ${formatDate(saidAt)}` : <q dir="auto">{quote}</q>,
  };
  if (threadId === null) return <button type="button" onClick={() => openInspector(blockId)} {...shared} />;
  return <Link href={conversationPath(threadId, blockId)} {...shared} />;
}

function Notes({ item, here }: ItemProps): ReactNode {
  const { type, repeats, snoozed, day, scope, source } = item;
  const notes = [
    { icon: Hourglass, words: type === 'awaited' && 'Waiting' },
    { icon: Repeat, words: repeats },
    { icon: Flag, words: snoozed && type !== 'reminder' && day && nameOfDay(day, here) },
    { icon: Folder, words: scope },
    { icon: Lock, words: item.private && 'Private' },
  ];
  return (
    <>
      {notes.map(
        ({ icon: Icon, words }, index) =>
          words && (
            <span key={index}>
              <Icon aria-hidden />
              {words}
            </span>
          ),
      )}
      {source && <Source source={source} />}
    </>
  );
}

function When({ item, here }: ItemProps): ReactNode {
  const { type, state, snoozed, due, overdue, when } = item;
  if (state === 'dropped') return type === 'reminder' ? 'Cancelled' : 'Dropped';
  const words = state === 'open' && whenOf(item, here);
  const Icon = snoozed ? AlarmClock : type === 'reminder' ? Bell : Flag;
  return (
    <span className={styles.when} data-due={due} data-overdue={overdue} title={when ?? undefined}>
      {words && <Icon aria-hidden />}
      {snoozed && <span className="visually-hidden">Snoozed until </span>}
      {words}
    </span>
  );
}

function PrivateTool({ item: { id, private: isPrivate } }: { item: Item }): ReactNode {
  const set = useAction('privacy.set');
  async function toggle(): Promise<void> {
    const now = await set.run({ id, private: !isPrivate });
    if (now?.private && isPrivate) toast('It stays private, because it is tied to something that is.');
  }
  const label = isPrivate ? 'Stop keeping it private' : 'Keep it private';
  return <IconButton size="sm" icon={isPrivate ? LockOpen : Lock} label={label} onClick={() => void toggle()} />;
}

export function ItemRow({ item, here }: ItemProps): ReactNode {
  const { id, type, text, state } = item;
  const actions = useItemActions(item);
  const isOpen = state === 'open';
  const tick = (): void => void (actions.pending || actions.act(isOpen ? 'done' : 'undo'));
  const drop = (): void => void actions.act('drop');
  return (
    <Row
      id={id}
      text={text}
      settled={!isOpen}
      keys={isOpen ? { x: tick, s: actions.askForSnooze, d: drop } : { x: tick }}
      mark={
        <button
          type="button"
          role="checkbox"
          aria-checked={!isOpen}
          aria-label={text}
          className={styles.tick}
          // The second click would land on the row that has taken this one's place.
          onClick={({ detail }) => detail > 1 || tick()}
        >
          {state === 'dropped' ? <X aria-hidden /> : <Check aria-hidden />}
        </button>
      }
      notes={isOpen && <Notes item={item} here={here} />}
      aside={<When item={item} here={here} />}
      tools={
        isOpen && (
          <>
            <SnoozeMenu actions={actions} trigger={<IconButton size="sm" icon={AlarmClock} label="Snooze" />} />
            <PrivateTool item={item} />
            <IconButton size="sm" icon={X} label={type === 'reminder' ? 'Cancel' : 'Drop'} keys="d" onClick={drop} />
          </>
        )
      }
    />
  );
}
