import { ArrowLeft, Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, Loaded, Logo, navigate, Toasts, useAction, usePlatform, useQuery } from '../../../ui/index.ts';
import { Downloads } from '../models/progress.tsx';
import { enterSample } from '../sample.tsx';
import type { Beginning } from './beginnings.tsx';
import { Sky } from './sky.tsx';
import { type Step, stepsFor } from './steps.tsx';
import styles from './welcome.module.css';

interface RailProps {
  steps: Step[];
  at: number;
  onGo: (index: number) => void;
}

function Rail({ steps, at, onGo }: RailProps): ReactNode {
  return (
    <aside aria-label="Welcome" className={styles.rail}>
      <header>
        <Logo size={30} />
        <h1>Welcome to Reverie</h1>
        <p>An assistant with a memory that you can see, trace and correct.</p>
      </header>
      <ol aria-label="Steps" className={styles.steps}>
        {steps.map(({ name, chosen }, index) => (
          <li key={name}>
            <button type="button" aria-current={index === at ? 'step' : undefined} onClick={() => onGo(index)}>
              <span aria-hidden className={styles.number}>
                {index < at && chosen !== null ? <Check size={12} /> : index + 1}
              </span>
              {name} {index < at && <small>{chosen ?? 'Skipped'}</small>}
            </button>
          </li>
        ))}
      </ol>
      <div>
        <Downloads />
        <Toasts />
      </div>
      <Sky step={at} />
    </aside>
  );
}

/** So that a screen reader starts each step at its top, and Tab goes on from there. */
function takeFocus(heading: HTMLElement | null): void {
  heading?.focus();
}

function Walk({ steps, onSkipAll }: { steps: Step[]; onSkipAll: () => void }): ReactNode {
  const [at, setAt] = useState(0);
  const step = steps[at];
  if (!step) return null;
  return (
    <div className={styles.welcome}>
      <Rail steps={steps} at={at} onGo={setAt} />
      <main className={styles.main}>
        <div key={step.name} className={styles.scroller}>
          <div className={styles.step}>
            <header>
              <small>
                Step {at + 1} of {steps.length}
              </small>
              <h2 ref={takeFocus} tabIndex={-1}>
                {step.title}
              </h2>
              <p>{step.lead}</p>
            </header>
            {step.body}
          </div>
        </div>
        <footer className={styles.footer}>
          <Button variant="ghost" onClick={onSkipAll}>
            Skip the welcome
          </Button>
          {at > 0 && (
            <Button variant="ghost" size="lg" icon={ArrowLeft} onClick={() => setAt(at - 1)}>
              Back
            </Button>
          )}
          {at < steps.length - 1 && (
            <Button size="lg" variant={step.chosen === null ? 'secondary' : 'primary'} onClick={() => setAt(at + 1)}>
              {step.chosen === null ? 'Skip this step' : 'Continue'}
            </Button>
          )}
        </footer>
      </main>
    </div>
  );
}

export function Welcome(): ReactNode {
  const platform = usePlatform();
  const settings = useQuery('settings.get', {}).data;
  const status = useQuery('models.status', {});
  const set = useAction('settings.set');
  // Measuring the machine takes seconds, which pass while the first step is read.
  useQuery('models.offers', {});

  async function begin(to: Beginning): Promise<void> {
    navigate(to === 'sample' ? '/chat' : to, { replace: true });
    // Saved first, since the sample has settings of its own.
    if ((await set.run({ welcomed: true })) && to === 'sample') await enterSample(platform);
  }

  return (
    <Loaded query={status}>
      {(models) =>
        settings && (
          <Walk steps={stepsFor(settings, models, (to) => void begin(to))} onSkipAll={() => void begin('/chat')} />
        )
      }
    </Loaded>
  );
}
