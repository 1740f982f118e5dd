import { Lock, LockOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Privacy } from '#shared/api/privacy.ts';
import { Button, Switch, toast, useAction, useHotkeys, useQuery } from '../../ui/index.ts';
import styles from './privacy.module.css';

function meaningOf({ private: isPrivate, markedBy }: Pick<Privacy, 'private' | 'markedBy'>): string {
  if (!isPrivate) return 'Clients may read it, as far as their grants allow.';
  if (markedBy === null) return 'No client gets it, because it is tied to something that is private.';
  return `${markedBy === 'extractor' ? 'It looked personal. ' : ''}No client gets it, or what comes from it.`;
}

function usePrivacy(id: string): [Privacy | undefined, (wanted: boolean) => void] {
  const { data } = useQuery('privacy.get', { id });
  const set = useAction('privacy.set');
  async function change(wanted: boolean): Promise<void> {
    const now = await set.run({ id, private: wanted });
    if (now?.private && !wanted) toast('It stays private, because it is tied to something that is.');
  }
  return [data, (wanted) => void change(wanted)];
}

interface ToggleProps {
  on: boolean;
  onChange: (on: boolean) => void;
  title?: string;
  keys?: string;
}

/** By itself, for a conversation that does not exist yet. */
export function PrivateToggle({ on, onChange, title, keys }: ToggleProps): ReactNode {
  return (
    <Button
      variant={on ? 'secondary' : 'ghost'}
      icon={on ? Lock : LockOpen}
      keys={keys}
      title={title ?? meaningOf({ private: on, markedBy: 'user' })}
      onClick={() => onChange(!on)}
    >
      <span className="truncate">{on ? 'Private' : 'Not private'}</span>
    </Button>
  );
}

/** For a conversation, an import or a proposal. */
export function PrivateButton({ id, keys }: { id: string; keys?: string }): ReactNode {
  const [privacy, change] = usePrivacy(id);
  const press = (event: KeyboardEvent): void => {
    if (privacy && !event.repeat) change(!privacy.private);
  };
  useHotkeys(keys ? { [keys]: press } : {});
  return privacy && <PrivateToggle on={privacy.private} onChange={change} title={meaningOf(privacy)} keys={keys} />;
}

/** For a memory's panel, which has room to say why. */
export function PrivateSwitch({ id }: { id: string }): ReactNode {
  const [privacy, change] = usePrivacy(id);
  return (
    privacy && (
      <div className={styles.panel}>
        <Switch checked={privacy.private} onChange={change}>
          Private
        </Switch>
        <p>{meaningOf(privacy)}</p>
      </div>
    )
  );
}
