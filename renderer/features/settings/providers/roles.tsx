import { SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelCard } from '#shared/api/providers.ts';
import { LOCAL, Role, splitRef } from '#shared/providers.ts';
import { Badge, Callout, formatNumber, IconButton, Section, useAction } from '../../../ui/index.ts';
import { describePrice, ModelSelect } from '../../models/index.ts';
import { Row, Rows, SwitchRow } from '../controls/rows.tsx';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';
import { DetailsDialog } from './details-dialog.tsx';

type Props = PanelProps & { roles: Record<Role, ModelCard> };

const WORDS: Record<Role, { label: string; hint: string }> = {
  chat: { label: 'Chat', hint: 'Answers you, and works in threads.' },
  consolidation: { label: 'Consolidation', hint: 'Runs often, so choose a cheap one.' },
  dream: { label: 'Dreams', hint: 'Runs seldom, so choose a strong one.' },
};

function RoleRow({ role, model, onDetails }: { role: Role; model: ModelCard; onDetails: () => void }): ReactNode {
  const use = useAction('providers.use');
  const { label, hint } = WORDS[role];
  const facts = [model.provider, describePrice(model), `${formatNumber(model.contextTokens)}-token window`];
  return (
    <Row
      title={
        <>
          {label} {model.onMachine && !model.problem && <Badge tone="success">On this machine</Badge>}
        </>
      }
      hint={
        <>
          <p>{hint}</p>
          <p>{model.problem?.message ?? facts.join(' · ')}</p>
        </>
      }
    >
      <ModelSelect
        className={styles.wide}
        label={label}
        value={model.ref}
        shown={model.name}
        onChange={(ref) => void use.run({ model: ref, roles: [role] })}
      />
      <IconButton
        variant="ghost"
        icon={SlidersHorizontal}
        label={`${label}: price and window`}
        disabled={splitRef(model.ref)?.provider === LOCAL}
        onClick={onDetails}
      />
    </Row>
  );
}

export function Roles({ settings, roles, children }: Props & { children: ReactNode }): ReactNode {
  const [described, setDescribed] = useState<ModelCard | null>(null);
  return (
    <Section title="A model for each role" hint="A conversation can have its own: choose it under the composer.">
      <Rows>
        {Role.options.map((role) => (
          <RoleRow key={role} role={role} model={roles[role]} onDetails={() => setDescribed(roles[role])} />
        ))}
        {children}
      </Rows>
      {described && <DetailsDialog settings={settings} model={described} onClose={() => setDescribed(null)} />}
    </Section>
  );
}

export function PrivateMemory({ settings, roles }: Props): ReactNode {
  const { consolidation } = roles;
  return (
    <Section title="Private memory">
      <div className={styles.stack}>
        <Rows>
          <SwitchRow
            settings={settings}
            name="privateStaysLocal"
            label="Keep it to models on this machine"
            hint="A model elsewhere then recalls nothing private, and cannot carry on a conversation that holds some."
          />
        </Rows>
        {settings.privateStaysLocal && !consolidation.onMachine && (
          <Callout>
            Consolidation goes to {consolidation.provider}, so nothing is learnt from a conversation that holds private
            memory until that role has a model on this machine.
          </Callout>
        )}
      </div>
    </Section>
  );
}
