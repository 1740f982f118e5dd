import { Cpu, Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Backend, Hardware, ModelKind, ModelOffer } from '#shared/api/models.ts';
import type { Failure } from '#shared/errors.ts';
import {
  Badge,
  Button,
  Callout,
  ErrorState,
  formatBytes,
  formatCount,
  Loading,
  toastError,
  useChoosePath,
  useQuery,
} from '../../../ui/index.ts';
import { type Choice, Choices } from '../controls/choices.tsx';
import styles from '../settings.module.css';
import { WORKS_OFFLINE } from './offline.tsx';
import { InstallationCard } from './progress.tsx';
import { KINDS, type Outcome, useInstall, useInstallation } from './use-install.ts';

const GIB = 2 ** 30;
const BACKEND_NAMES: Record<Backend, string> = { metal: 'Metal', cuda: 'CUDA', vulkan: 'Vulkan', cpu: 'the CPU' };

function describe({ ramBytes, threads, gpu, backend }: Hardware): string {
  const graphics = gpu ? `${gpu.name} (${BACKEND_NAMES[backend]})` : 'no GPU';
  return `This machine: ${Math.round(ramBytes / GIB)} GB of memory, ${formatCount(threads, 'thread')}, ${graphics}`;
}

function choiceOf(kind: ModelKind, offer: ModelOffer, inUse: boolean): Choice<string> {
  const pace = kind === 'embedding' ? `Works in the background: ${offer.estimate}.` : `Takes ${offer.estimate}.`;
  return {
    value: offer.name,
    title: offer.title,
    line: `${offer.note} ${offer.drawback ?? pace}`,
    aside: offer.installed ? 'Downloaded' : formatBytes(offer.downloadBytes),
    badges: inUse ? (
      <Badge tone="success">In use</Badge>
    ) : (
      offer.recommended && <Badge tone="accent">Best for this machine</Badge>
    ),
  };
}

function Ending({ outcome }: { outcome: Outcome }): ReactNode {
  if ('failure' in outcome) {
    const { code, message } = outcome.failure;
    return (
      <Callout tone="danger">
        {message} {code.startsWith('download') && WORKS_OFFLINE}
      </Callout>
    );
  }
  const { backend, notes } = outcome.installed;
  return (
    <Callout tone={notes.length > 0 ? 'warning' : 'success'}>
      Ready, and running on {BACKEND_NAMES[backend]}. {notes.join(' ')}
    </Callout>
  );
}

interface PickerProps {
  kind: ModelKind;
  /** What the setting names: an offer, a file, or nothing yet. */
  current: string | null;
  problem: Failure | null;
}

/** The models that can run here, and the getting of one. */
export function ModelPicker({ kind, current, problem }: PickerProps): ReactNode {
  const offers = useQuery('models.offers', {});
  const installation = useInstallation(kind);
  const { install, outcome } = useInstall(kind);
  const choosePath = useChoosePath();
  const [picked, setPicked] = useState<string | null>(null);
  if (offers.error && !offers.data) return <ErrorState error={offers.error} onRetry={offers.refetch} />;
  if (!offers.data) return <Loading label="Measuring this machine…" />;

  const { hardware, [kind]: listed } = offers.data;
  const named = (name: string | undefined): ModelOffer | undefined => listed.find((offer) => offer.name === name);
  const best = listed.find(({ recommended }) => recommended);
  const chosen = named(installation?.model ?? picked ?? current ?? best?.name);
  const working = problem ? null : current;

  function get({ name, recommended }: ModelOffer): void {
    // Left unnamed, a first model may be swapped for one that can be had.
    void install(recommended && current === null ? undefined : name).then(() => setPicked(null));
  }

  async function chooseFile(): Promise<void> {
    const file = await choosePath('file', 'Use a GGUF file', 'model.gguf');
    if (file !== null) await install(file);
  }

  return (
    <div className={styles.stack}>
      <p className={styles.note}>
        <Cpu aria-hidden />
        {describe(hardware)}
      </p>
      <Choices
        label={KINDS[kind].title}
        value={chosen?.name ?? null}
        choices={listed.map((offer) => choiceOf(kind, offer, offer.name === working))}
        disabled={installation !== null}
        onChange={setPicked}
      />
      {!best && <Callout tone="warning">None of these suits this machine, but you can try one all the same.</Callout>}
      {working !== null && !named(working) && (
        <Callout tone="success">
          In use: <code>{working}</code>
        </Callout>
      )}
      {installation ? (
        <InstallationCard installation={installation} />
      ) : (
        <>
          {outcome && <Ending outcome={outcome} />}
          {problem && <Callout tone="danger">{problem.message}</Callout>}
          <div className={styles.line}>
            {chosen && chosen.name !== working && (
              <Button variant="primary" icon={chosen.installed ? undefined : Download} onClick={() => get(chosen)}>
                {chosen.installed ? 'Use' : 'Download'} {chosen.title}
              </Button>
            )}
            <Button onClick={() => void chooseFile().catch(toastError)}>Use a GGUF file…</Button>
          </div>
        </>
      )}
    </div>
  );
}
