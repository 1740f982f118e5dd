import type { ReactNode } from 'react';
import { Field, Loaded, Section, Select, useQuery } from '../../../ui/index.ts';
import { Rows, TypedRow } from '../controls/rows.tsx';
import { BrainChooser, brainInUse } from '../models/brain-chooser.tsx';
import { OfflineNotice } from '../models/offline.tsx';
import { useRemoteModels } from '../models/use-remote-models.ts';
import styles from '../settings.module.css';
import { type PanelProps, useChange } from '../use-change.ts';

const ROLES = [
  { name: 'chatModel', label: 'Chat', hint: 'Answers you, and works in threads.' },
  { name: 'consolidationModel', label: 'Consolidation', hint: 'Runs often, so choose a cheap one.' },
  { name: 'dreamModel', label: 'Dreams', hint: 'Runs seldom, so choose a strong one.' },
] as const;

function Roles({ settings }: PanelProps): ReactNode {
  const change = useChange();
  const { data, isPending } = useRemoteModels(settings.baseUrl);
  const options = (data ?? []).map(({ id, name }) => ({ value: id, label: name }));
  return (
    <Section title="A model for each role">
      <Rows>
        {ROLES.map((role) =>
          // With no list to choose from, a name can still be typed.
          options.length === 0 && !isPending ? (
            <TypedRow key={role.name} settings={settings} {...role} />
          ) : (
            <Field row key={role.name} label={role.label} hint={role.hint}>
              <Select
                className={styles.wide}
                label={role.label}
                value={settings[role.name]}
                options={options}
                disabled={isPending}
                onChange={(model) => void change({ [role.name]: model })}
              />
            </Field>
          ),
        )}
        {settings.baseUrl === null && (
          <TypedRow
            settings={settings}
            name="workspaceId"
            label="Workspace"
            hint="Only for a key that spans several."
          />
        )}
        {settings.baseUrl !== null && (
          <TypedRow
            settings={settings}
            name="serverContextTokens"
            label="The server’s context window"
            hint="Prompts are kept within it. It may be left empty."
            unit="tokens"
          />
        )}
      </Rows>
    </Section>
  );
}

export function BrainPanel({ settings }: PanelProps): ReactNode {
  return (
    <Loaded query={useQuery('models.status', {})}>
      {(status) => (
        <>
          <Section title="Brain" hint="What answers, summarises and dreams. Your memory outlives any of them.">
            <OfflineNotice />
            <BrainChooser settings={settings} status={status} />
          </Section>
          {['claude', 'server'].includes(brainInUse(settings, status)) && <Roles settings={settings} />}
        </>
      )}
    </Loaded>
  );
}
