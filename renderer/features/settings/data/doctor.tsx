import { type ReactNode, useState } from 'react';
import type { Check } from '#shared/api/upkeep.ts';
import { Badge, Button, type Tone, useAction } from '../../../ui/index.ts';
import { Row, Rows } from '../controls/rows.tsx';
import styles from '../settings.module.css';

const STATES: Record<Check['state'], { label: string; tone: Tone }> = {
  ok: { label: 'OK', tone: 'success' },
  repaired: { label: 'Repaired', tone: 'accent' },
  warning: { label: 'Warning', tone: 'warning' },
  failed: { label: 'Failed', tone: 'danger' },
};

export function Doctor(): ReactNode {
  const check = useAction('upkeep.check');
  const [checks, setChecks] = useState<Check[]>([]);
  const examine = async (): Promise<void> => setChecks((await check.run({}))?.checks ?? []);
  return (
    <Rows>
      <Row title="Doctor" hint="Checks the store, its indexes and its backups, and rebuilds what it can.">
        <Button busy={check.pending} onClick={() => void examine()}>
          Check now
        </Button>
      </Row>
      {checks.map(({ name, state, detail }) => (
        <Row key={name} title={<span className={styles.capital}>{name}</span>} hint={detail}>
          <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        </Row>
      ))}
    </Rows>
  );
}
