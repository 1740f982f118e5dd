import { Bell, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { useRoute } from 'wouter';
import { REMINDER_CHARS, timeAndRepeat } from '#shared/api/today.ts';
import { Button, Kbd, navigate, toast, useAction, useDebounced, useHotkeys, useQuery } from '../../ui/index.ts';
import styles from './today.module.css';
import { REFRESH } from './use-items.ts';

/** One line holds both the thing and its time, and the time that is understood shows as it is typed. */
export function NewReminder({ scope }: { scope: string | undefined }): ReactNode {
  const [line, setLine] = useState('');
  const field = useRef<HTMLInputElement>(null);
  const readingId = useId();
  const typed = useDebounced(line.trim());
  const read = useQuery('reminders.read', { line: typed }, { ...REFRESH, enabled: typed !== '', keepPrevious: true });
  const reading = line.trim() && typed ? read.data : undefined;
  const set = useAction('reminders.set', { inline: true });
  const change = useAction('today.change');
  const [asked] = useRoute('/today/new');

  useHotkeys({ n: () => field.current?.focus() });
  useEffect(() => {
    if (!asked) return;
    navigate('/today', { replace: true });
    field.current?.focus();
  }, [asked]);

  async function submit(): Promise<void> {
    const item = line.trim() === '' || set.pending ? undefined : await set.run({ text: line, scope });
    if (!item) return;
    setLine((now) => (now === line ? '' : now));
    const undo = (): unknown => change.run({ id: item.id, action: 'drop' });
    toast('Reminder set', { id: 'today', body: timeAndRepeat(item), undo });
  }

  const understood = reading && 'at' in reading && !set.error ? reading : undefined;
  return (
    <form
      className={styles.new}
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <div>
        <Plus aria-hidden />
        <input
          ref={field}
          aria-label="New reminder"
          aria-describedby={readingId}
          placeholder="Remind me to call the vet on Friday at nine"
          dir="auto"
          maxLength={REMINDER_CHARS}
          value={line}
          onChange={({ target }) => {
            setLine(target.value);
            set.reset();
          }}
          onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
        />
        {line.trim() === '' ? (
          <Kbd keys="n" decorative />
        ) : (
          <Button type="submit" size="sm" variant={understood ? 'primary' : 'secondary'} busy={set.pending}>
            Set
          </Button>
        )}
      </div>
      <p id={readingId} role="status" data-tone={set.error ? 'danger' : understood && 'accent'}>
        {understood && <Bell aria-hidden />}
        {set.error?.message ?? (reading && ('problem' in reading ? reading.problem : timeAndRepeat(reading)))}
      </p>
    </form>
  );
}
