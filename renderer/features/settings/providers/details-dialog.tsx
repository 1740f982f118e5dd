import { type ReactNode, useState } from 'react';
import type { ModelCard } from '#shared/api/providers.ts';
import { readNumber } from '#shared/numbers.ts';
import { ModelDetails } from '#shared/providers.ts';
import { Button, Callout, Dialog, Field, formatNumber, Input, Switch, useAction } from '../../../ui/index.ts';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';

type Typed = Record<'input' | 'output' | 'window', string>;

function readDetails(typed: Typed): ModelDetails | { problem: string } {
  const numbers: Partial<Record<string, number>> = {};
  for (const [name, text] of Object.entries(typed).filter(([, value]) => value.trim() !== '')) {
    const reading = readNumber(text.replace('$', ''), { whole: name === 'window' });
    if ('problem' in reading) return reading;
    numbers[name] = reading.value;
  }
  const { input, output, window } = numbers;
  if ((input === undefined) !== (output === undefined)) return { problem: 'Enter both prices, or neither.' };
  const usdPerMillion = input === undefined ? undefined : { input, output };
  const details = ModelDetails.safeParse({ usdPerMillion, contextTokens: window });
  return details.data ?? { problem: 'A price is from 0 to 10,000 dollars, and a window is 1,024 tokens or more.' };
}

/** For what a provider does not say of a model, or says wrongly. */
export function DetailsDialog({
  settings,
  model,
  onClose,
}: PanelProps & { model: ModelCard; onClose: () => void }): ReactNode {
  const own = settings.modelDetails[model.ref] ?? {};
  const [typed, setTyped] = useState<Typed>({
    input: String(own.usdPerMillion?.input ?? ''),
    output: String(own.usdPerMillion?.output ?? ''),
    window: String(own.contextTokens ?? ''),
  });
  const [images, setImages] = useState(own.images);
  const [problem, setProblem] = useState<string | null>(null);
  const describe = useAction('providers.describe');

  async function save(): Promise<void> {
    const read = readDetails(typed);
    setProblem('problem' in read ? read.problem : null);
    if ('problem' in read) return;
    const { usdPerMillion = null, contextTokens = null } = read;
    if (await describe.run({ model: model.ref, usdPerMillion, contextTokens, images })) onClose();
  }

  const field = (name: keyof Typed, label: string, hint: string, placeholder: string): ReactNode => (
    <Field label={label} hint={hint}>
      <Input
        inputMode="decimal"
        placeholder={placeholder}
        value={typed[name]}
        onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
      />
    </Field>
  );
  return (
    <Dialog
      title={model.name}
      description={`What you enter outranks what ${model.provider} says. Leave a field empty to go by that.`}
      onClose={onClose}
      onSubmit={() => void save()}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={describe.pending}>
            Save
          </Button>
        </>
      }
    >
      <div className={styles.pair}>
        {field('input', 'Input price', 'Dollars a million tokens', String(model.usdPerMillion?.input ?? 'Unknown'))}
        {field('output', 'Output price', 'Dollars a million tokens', String(model.usdPerMillion?.output ?? 'Unknown'))}
      </div>
      {field('window', 'Context window', 'In tokens. Prompts are kept within it.', formatNumber(model.contextTokens))}
      <Switch checked={images ?? model.images} onChange={setImages}>
        It sees images
      </Switch>
      {problem !== null && <Callout tone="danger">{problem}</Callout>}
    </Dialog>
  );
}
