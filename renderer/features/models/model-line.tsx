import { Cloud, Cpu, Laptop, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Callout, useAction, useQuery } from '../../ui/index.ts';
import styles from './model-line.module.css';
import { ModelSelect } from './model-select.tsx';
import { reachOf } from './reach.ts';
import { type ChatAbout, useChatModel } from './use-chat-model.ts';

/** No model's name is empty. */
const USUAL = '';
const RECALLED =
  'Another conversation can recall it, and so send it to its own model, unless it is incognito, or private and kept to this machine.';

const ICONS = { nothing: Lock, stays: Laptop, leaves: Cloud } as const;

interface Props extends ChatAbout {
  /** For a conversation that is yet to be started. */
  onChange?: (model: string | null) => void;
}

/** Under a composer: which model answers, and whether what is said leaves the machine. */
export function ModelLine({ onChange, ...about }: Props): ReactNode {
  const chat = useChatModel(about);
  const listed = useQuery('providers.list', {}).data;
  const servers = useQuery('tools.list', {}).data ?? [];
  const choose = useAction('chatModel.choose');
  if (!chat || !listed) return <div className={styles.line} />;
  const { model, chosen, privateMemory } = chat;
  const { how, words: reach } = reachOf(chat, servers);
  const Reach = ICONS[how];

  function change(value: string): void {
    const ref = value === USUAL ? null : value;
    if (about.threadId === undefined) onChange?.(ref);
    else void choose.run({ threadId: about.threadId, model: ref });
  }

  return (
    <>
      <div className={styles.line}>
        {(listed.providers.length > 0 || chosen) && (
          <ModelSelect
            quiet
            icon={Cpu}
            label="Model"
            value={chosen && model ? model.ref : USUAL}
            shown={model?.name ?? 'No model'}
            first={{
              value: USUAL,
              label: 'Usual model',
              hint: listed.roles?.chat.name ?? 'None: answers are passages',
            }}
            note={<Link href="/settings/brain">Providers and prices</Link>}
            onChange={change}
          />
        )}
        {!model?.problem && (
          <p className={styles.reach} title={`${reach}. ${RECALLED}`}>
            <Reach size={13} aria-hidden />
            <span className="truncate">{reach}</span>
          </p>
        )}
      </div>
      {chosen && model?.problem && <Callout tone="warning">{model.problem.message}</Callout>}
      {privateMemory === 'blocked' && (
        <Callout tone="warning" icon={Lock}>
          This conversation holds private memory, which is kept to models on this machine. Choose one of those to go on.
        </Callout>
      )}
    </>
  );
}
