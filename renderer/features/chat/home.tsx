import { Cpu, Import, Inbox, Sparkles, VenetianMask } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { CaptureMode } from '#shared/settings.ts';
import { formatCount, Logo, PageHeader, Segmented, useClient, useQuery } from '../../ui/index.ts';
import { WakeDigest } from '../dreams/index.ts';
import { ModelLine } from '../models/index.ts';
import { PrivateToggle } from '../privacy/index.ts';
import { Composer } from './composer/composer.tsx';
import { setDraft, useDraft } from './composer/drafts.ts';
import { type ConversationOptions, OptionControls } from './composer/options.tsx';
import styles from './home.module.css';
import { useFollow } from './routing.tsx';
import { compose, type Start } from './start.ts';

const WORDS: Record<Start, { title: string; note: string }> = {
  routed: {
    title: 'What’s on your mind?',
    note: 'A follow-up finds its conversation. Anything else starts a new one.',
  },
  new: { title: 'A new conversation', note: 'A clean page, with everything that Reverie remembers.' },
  incognito: {
    title: 'Off the record',
    note: 'Reverie can recall here, but learns nothing. It is erased when you leave.',
  },
};

function Suggestions({ draftKey, start }: { draftKey: string; start: Start }): ReactNode {
  const client = useClient();
  const pending = useQuery('proposals.count', {}).data?.pending ?? 0;
  const brain = useQuery('models.status', {}).data?.brain;
  const begin = (): void => {
    setDraft(client, draftKey, 'Remember that ');
    compose(start);
  };
  return (
    <div className={styles.suggestions}>
      <button type="button" onClick={begin}>
        <Sparkles aria-hidden />
        Remember something
      </button>
      <Link href="/import">
        <Import aria-hidden />
        Bring a history
      </Link>
      {pending > 0 && (
        <Link href="/review">
          <Inbox aria-hidden />
          Review {formatCount(pending, 'proposal')}
        </Link>
      )}
      {brain?.kind === 'none' && (
        <Link href="/settings">
          <Cpu aria-hidden />
          Choose a chat model
        </Link>
      )}
    </div>
  );
}

const NO_OPTIONS: ConversationOptions = { scope: null, capture: null, folder: null };

/** Kept as the draft is, or words that were typed for one project would later be sent in none. */
function useDraftOptions(
  draftKey: string,
  secret: boolean,
): [ConversationOptions, (change: Partial<ConversationOptions>) => void] {
  const client = useClient();
  const options = {
    scope: useDraft(`${draftKey}:scope`) || null,
    capture: CaptureMode.safeParse(useDraft(`${draftKey}:capture`)).data ?? null,
    folder: useDraft(`${draftKey}:folder`) || null,
  };
  function change(changes: Partial<ConversationOptions>): void {
    for (const [name, value] of Object.entries(changes))
      setDraft(client, `${draftKey}:${name}`, value ?? '', { secret });
  }
  return [options, change];
}

export function Home({ start }: { start: Start }): ReactNode {
  const client = useClient();
  const follow = useFollow();
  const incognito = start === 'incognito';
  const draftKey = incognito ? 'incognito' : 'home';
  const [options, changeOptions] = useDraftOptions(draftKey, incognito);
  const isPrivate = useDraft(`${draftKey}:private`) !== '';
  const setPrivate = (on: boolean): void =>
    setDraft(client, `${draftKey}:private`, on ? 'on' : '', { secret: incognito });
  const model = useDraft(`${draftKey}:model`) || undefined;
  const setModel = (ref: string | null): void =>
    setDraft(client, `${draftKey}:model`, ref ?? '', { secret: incognito });
  // These belong to one conversation, so a message that has them cannot be routed into another.
  const needsItsOwn = incognito || isPrivate || options.capture !== null || options.folder !== null;
  const { title, note } = WORDS[start === 'routed' && (needsItsOwn || model) ? 'new' : start];

  async function send(text: string, attachmentIds: string[]): Promise<string> {
    const own = needsItsOwn
      ? await client.call('conversations.create', { ...options, incognito, private: isPrivate })
      : null;
    const threadId = own?.id ?? (start === 'new' ? 'new' : undefined);
    const sent = await client.call('chat.send', {
      text,
      attachmentIds,
      threadId,
      model,
      scope: options.scope ?? undefined,
    });
    await follow(threadId === undefined && !model ? sent : { ...sent, route: 'named' });
    changeOptions(NO_OPTIONS);
    setPrivate(false);
    setModel(null);
    return sent.threadId;
  }

  return (
    <>
      <PageHeader
        title="Chat"
        actions={
          <Segmented<Start>
            label="Where the message goes"
            value={start}
            onChange={compose}
            options={[
              { value: 'routed', label: 'Automatic' },
              { value: 'new', label: 'New' },
              { value: 'incognito', label: 'Incognito' },
            ]}
          />
        }
      />
      <WakeDigest />
      <div className={styles.home} data-incognito={incognito}>
        <div className={styles.column}>
          <div className={styles.greeting}>
            {incognito ? <VenetianMask size={34} aria-hidden /> : <Logo size={34} />}
            <h2>{title}</h2>
            <p>{note}</p>
          </div>
          <Composer
            draftKey={draftKey}
            model={model}
            placeholder="Ask, plan, or say “remember that…”"
            incognito={incognito}
            onSend={send}
          >
            <OptionControls options={options} incognito={incognito} onChange={changeOptions} />
            {!incognito && <PrivateToggle on={isPrivate} onChange={setPrivate} />}
          </Composer>
          <ModelLine model={model} private={isPrivate} incognito={incognito} onChange={setModel} />
          {!incognito && <Suggestions draftKey={draftKey} start={start} />}
        </div>
      </div>
    </>
  );
}
