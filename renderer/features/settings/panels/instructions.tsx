import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits.ts';
import {
  Button,
  Field,
  formatCount,
  formatNumber,
  Loaded,
  Section,
  Select,
  Textarea,
  toast,
  useAction,
  useQuery,
} from '../../../ui/index.ts';
import { Row, Rows, TypedRow } from '../controls/rows.tsx';
import { type PanelProps, useChange } from '../use-change.ts';
import styles from './instructions.module.css';

interface EditorProps {
  label: string;
  saved: string;
  placeholder: string;
  save: (text: string) => Promise<boolean>;
}

/** Saved on leaving the field too, so that nothing typed is lost by going elsewhere. */
function Editor({ label, saved, placeholder, save }: EditorProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const isChanged = draft !== null && draft.trim() !== saved;
  const excess = (draft?.length ?? 0) - LIMITS.memoryChars;

  async function keep(): Promise<void> {
    if (!isChanged || excess > 0 || !(await save(draft.trim()))) return;
    setDraft((now) => (now === draft ? null : now));
    toast('Instructions saved', { id: 'instructions' });
  }

  return (
    <div className={styles.editor}>
      <Field label={label} error={excess > 0 ? `That is ${formatCount(excess, 'character')} too long.` : null}>
        <Textarea
          dir="auto"
          className={styles.text}
          value={draft ?? saved}
          placeholder={placeholder}
          onChange={(event) => setDraft(event.target.value)}
          onBlur={() => void keep()}
        />
      </Field>
      <Button
        size="sm"
        disabled={!isChanged || excess > 0}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => void keep()}
      >
        Save
      </Button>
    </div>
  );
}

function ProjectInstructions({ written }: { written: { scope: string; text: string }[] }): ReactNode {
  const known = useQuery('memory.scopes', {}).data ?? [];
  const set = useAction('instructions.set');
  const [chosen, setChosen] = useState<string>();
  const scopes = [...new Set([...written.map(({ scope }) => scope), ...known])];
  const scope = chosen ?? scopes[0];
  return (
    <Section
      title="For a project"
      hint={
        scope === undefined
          ? 'Put a conversation in a project, and it can have instructions of its own here.'
          : 'Added to those above, in that project alone.'
      }
      actions={
        scope !== undefined && (
          <Select
            label="Project"
            value={scope}
            options={scopes.map((value) => ({ value, label: value }))}
            onChange={setChosen}
          />
        )
      }
    >
      {scope !== undefined && (
        <Editor
          key={scope}
          label={`Instructions for ${scope}`}
          saved={written.find((one) => one.scope === scope)?.text ?? ''}
          placeholder="Give amounts in euros, without tax."
          save={async (text) => {
            setChosen((now) => now ?? scope);
            return (await set.run({ scope, text })) !== undefined;
          }}
        />
      )}
    </Section>
  );
}

function StandingRow(): ReactNode {
  const standing = useQuery('memory.standing', {}).data;
  if (!standing) return null;
  const { ids, leftOut, tokens, budget } = standing;
  const hint =
    leftOut === 0
      ? 'All that holds everywhere fits.'
      : `Constraints and preferences come first. Each turn also gets the nearest of the other ${formatNumber(leftOut)}.`;
  return (
    <Row
      title={`${formatCount(ids.length, 'memory', 'memories')}, in ${formatNumber(tokens)} of ${formatNumber(budget)} tokens`}
      hint={hint}
    />
  );
}

export function InstructionsPanel({ settings }: PanelProps): ReactNode {
  const change = useChange();
  const projects = useQuery('instructions.list', {});
  return (
    <>
      <Section title="For every chat" hint="How you want to be answered. They apply from your next message.">
        <Editor
          label="Your instructions"
          saved={settings.instructions}
          placeholder="Be brief. Use metric units. Tell me when you are unsure."
          save={(instructions) => change({ instructions })}
        />
      </Section>
      <Loaded query={projects}>{(written) => <ProjectInstructions written={written} />}</Loaded>
      <Section
        title="Standing memory"
        hint="What every chat is given, whatever you ask: your instructions, core, and your approved memories."
      >
        <Rows>
          <StandingRow />
          <TypedRow
            settings={settings}
            name="standingTokens"
            label="Its budget"
            hint="A model with a small window gets less."
            unit="tokens"
          />
        </Rows>
      </Section>
    </>
  );
}
