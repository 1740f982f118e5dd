import { Cloud, Laptop, Pencil } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import type { ModelCard, Provider } from '#shared/api/providers.ts';
import { LOCAL } from '#shared/providers.ts';
import { type Option, Picker, useClient, useQuery } from '../../ui/index.ts';
import { describePrice, inAList } from './words.ts';

interface Props extends Omit<ComponentProps<typeof Picker>, 'search' | 'onOpen'> {
  /** Above the models. */
  first?: Option<string>;
  /** The names of the only providers to offer. */
  only?: readonly string[];
}

/** OpenRouter lists hundreds, and a search finds the rest. */
const MOST_SHOWN = 50;

function optionFor(model: ModelCard): Option<string> {
  const hint = [describePrice(model), model.images && 'sees images'].filter(Boolean).join(' · ');
  return { value: model.ref, label: model.name, hint, icon: model.onMachine ? Laptop : Cloud };
}

function matching({ title, models }: Provider, query: string): Option<string>[] {
  const words = query.toLowerCase().split(/\s+/);
  return models
    .filter(({ ref, name }) => words.every((word) => `${title} ${ref} ${name}`.toLowerCase().includes(word)))
    .slice(0, MOST_SHOWN)
    .map(optionFor);
}

/** No server has to list all that it has, so a name can still be typed. */
function asTyped({ name }: Provider, query: string): Option<string>[] {
  const model = query.toLowerCase().startsWith(`${name}/`) ? query.slice(name.length + 1) : query;
  return name !== LOCAL && /^\S+$/.test(model)
    ? [{ value: `${name}/${model}`, label: `Use “${model}”`, icon: Pencil }]
    : [];
}

/** Every provider's chat models. Each is asked for them again when the list is opened. */
export function ModelSelect({ first, only, note, ...picker }: Props): ReactNode {
  const client = useClient();
  const [silent, setSilent] = useState<string[]>([]);
  const providers = (useQuery('providers.list', {}).data?.providers ?? []).filter(
    ({ name }) => only?.includes(name) ?? true,
  );

  async function refresh(): Promise<void> {
    const asked = await Promise.allSettled(providers.map(({ name }) => client.call('providers.refresh', { name })));
    setSilent(providers.filter((_, index) => asked[index]?.status === 'rejected').map(({ title }) => title));
  }

  function search(query: string): { title: string; options: Option<string>[] }[] {
    const isListed = providers.some((provider) => matching(provider, query).length > 0);
    const groups = providers.map((provider) => ({
      title: provider.title,
      options: (isListed ? matching : asTyped)(provider, query),
    }));
    return first && query === '' ? [{ title: '', options: [first] }, ...groups] : groups;
  }

  const trouble = silent.length > 0 && <p>The models of {inAList(silent)} cannot be listed now.</p>;
  return (
    <Picker
      {...picker}
      search={search}
      onOpen={() => void refresh()}
      note={
        (trouble || note) && (
          <>
            {trouble}
            {note}
          </>
        )
      }
    />
  );
}
