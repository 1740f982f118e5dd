import type { ReactNode } from 'react';
import { CaptureMode, ReviewPolicy } from '#shared/settings.ts';
import { Section } from '../../../ui/index.ts';
import { Choices } from '../controls/choices.tsx';
import { type PanelProps, useChange } from '../use-change.ts';

const CAPTURE: Record<CaptureMode, { title: string; line: string }> = {
  manual: { title: 'Only when I ask', line: 'No surprises and no extra cost, but what you don’t mention is missed.' },
  'per-turn': { title: 'After each turn', line: 'Proposed while it is fresh, for one cheap model call a turn.' },
  background: { title: 'In the background', line: 'A little later, with the whole conversation in view, for less.' },
};

export const REVIEW: Record<ReviewPolicy, { title: string; line: string }> = {
  manual: {
    title: 'I decide everything',
    line: 'Nothing is believed until you approve it. The queue is yours to clear.',
  },
  assisted: {
    title: 'Reverie advises',
    line: 'It suggests a verdict, which stands if you leave it for a day. Core memory waits for you.',
  },
  auto: {
    title: 'Reverie decides',
    line: 'Its verdicts apply at once, to core memory too. You correct it afterwards.',
  },
};

export const ALWAYS_YOURS =
  'What you asked for, what contradicts something you approved, and any removal are always yours to decide. Every verdict can be undone.';

function CaptureChoices({ settings }: PanelProps): ReactNode {
  const change = useChange();
  return (
    <Choices
      label="When memories are proposed"
      value={settings.capture}
      choices={CaptureMode.options.map((value) => ({ value, ...CAPTURE[value] }))}
      onChange={(capture) => void change({ capture })}
    />
  );
}

export function ReviewChoices({ settings }: PanelProps): ReactNode {
  const change = useChange();
  return (
    <Choices
      label="Who decides on proposals"
      value={settings.review}
      choices={ReviewPolicy.options.map((value) => ({ value, ...REVIEW[value] }))}
      onChange={(review) => void change({ review })}
    />
  );
}

export function CapturePanel({ settings }: PanelProps): ReactNode {
  return (
    <>
      <Section
        title="When memories are proposed"
        hint="Asking works in every mode, and a conversation can have its own."
      >
        <CaptureChoices settings={settings} />
      </Section>
      <Section title="Who decides on them" hint={ALWAYS_YOURS}>
        <ReviewChoices settings={settings} />
      </Section>
    </>
  );
}
