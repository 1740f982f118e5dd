import { Check, Clock, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewPolicy } from '#shared/settings.ts';
import { Badge, LevelIcon } from '../../../ui/index.ts';
import styles from './welcome.module.css';

const FATES = {
  manual: { tone: 'warning', icon: Inbox, children: 'Waits for you' },
  assisted: { tone: 'accent', icon: Clock, children: 'Approved in a day, unless you object' },
  auto: { tone: 'success', icon: Check, children: 'Approved, and can be undone' },
} as const;

/** What would become of one good proposal under a policy. */
export function Example({ policy }: { policy: ReviewPolicy }): ReactNode {
  return (
    <figure className={styles.example}>
      <figcaption>For example, you say</figcaption>
      <p>
        <LevelIcon level="message" decorative />
        <span>
          “Let’s go by rail. <mark>I’d always rather take the train than fly.</mark>”
        </span>
      </p>
      <p>
        <LevelIcon level="knowledge" decorative />
        <strong>Prefers trains to flying.</strong>
        <Badge {...FATES[policy]} />
      </p>
    </figure>
  );
}
