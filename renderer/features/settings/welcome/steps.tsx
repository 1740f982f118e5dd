import type { ReactNode } from 'react';
import type { ModelsStatus } from '#shared/api/models.ts';
import type { Settings } from '#shared/settings.ts';
import { BrainChooser, brainInUse, BRAINS } from '../models/brain-chooser.tsx';
import { OfflineNotice } from '../models/offline.tsx';
import { ALWAYS_YOURS, REVIEW, ReviewChoices } from '../panels/capture.tsx';
import { EmbeddingPicker } from '../panels/recall.tsx';
import styles from '../settings.module.css';
import { type Beginning, Beginnings } from './beginnings.tsx';
import { Example } from './example.tsx';

export interface Step {
  name: string;
  title: string;
  lead: string;
  /** What has been chosen, in a few words; null while there is nothing. */
  chosen: string | null;
  body: ReactNode;
}

export function stepsFor(settings: Settings, status: ModelsStatus, onBegin: (to: Beginning) => void): Step[] {
  const coming = new Set(status.installing.map(({ kind }) => kind));
  const brain = coming.has('chat') ? 'local' : brainInUse(settings, status);
  const embeds = status.embedding.model !== null && status.embedding.problem === null;
  return [
    {
      name: 'Brain',
      title: 'Choose a brain',
      lead: 'Your memory lives on this machine. The brain is what talks to you, and you can change it at any time.',
      chosen: brain === 'none' && settings.brain !== 'none' ? null : BRAINS[brain].title,
      body: (
        <>
          <OfflineNotice />
          <BrainChooser settings={settings} status={status} />
        </>
      ),
    },
    {
      name: 'Recall',
      title: 'Recall by meaning',
      lead: 'With a small model on this machine, “dinner” finds “I’m vegetarian”. Until it is here, recall goes by words.',
      chosen: coming.has('embedding') ? 'On its way' : embeds ? 'By meaning' : null,
      body: (
        <>
          <OfflineNotice />
          <EmbeddingPicker settings={settings} />
        </>
      ),
    },
    {
      name: 'Review',
      title: 'How much will you review?',
      lead: 'Every memory begins as a proposal, shown beside the words that it came from.',
      chosen: REVIEW[settings.review].title,
      body: (
        <>
          <ReviewChoices settings={settings} />
          <Example policy={settings.review} />
          <p className={styles.faint}>
            {brain === 'none' && settings.review !== 'manual'
              ? 'That takes a brain. Until you choose one, every proposal waits for you.'
              : ALWAYS_YOURS}
          </p>
        </>
      ),
    },
    {
      name: 'Begin',
      title: 'Give it something to remember',
      lead: 'Reverie is at its best with a past. Borrow one, or bring your own.',
      chosen: null,
      body: <Beginnings onBegin={onBegin} />,
    },
  ];
}
