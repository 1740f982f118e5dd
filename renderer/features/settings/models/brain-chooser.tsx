import { CircleOff, Cloud, Laptop, Server, Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelsStatus } from '#shared/api/models.ts';
import { LOCAL, splitRef } from '#shared/providers.ts';
import { Settings } from '#shared/settings.ts';
import { Badge, Button, Callout, useAction } from '../../../ui/index.ts';
import { type Choice, Choices } from '../controls/choices.tsx';
import { kindOf, type ProviderKind } from '../providers/kinds.ts';
import { ProviderBrain } from '../providers/provider-brain.tsx';
import styles from '../settings.module.css';
import { type PanelProps, useChange } from '../use-change.ts';
import { KeyPanel } from './key.tsx';
import { ModelPicker } from './picker.tsx';
import { ServerPanel } from './server.tsx';

type Brain = 'claude' | 'local' | ProviderKind | 'none';

export const BRAINS = {
  claude: {
    title: 'Claude',
    icon: Sparkles,
    line: 'The best answers. Needs an API key, and you pay for what you use.',
  },
  local: { title: 'A local model', icon: Laptop, line: 'Free, and nothing leaves this machine. A large download.' },
  server: { title: 'A local server', icon: Server, line: 'Ollama, LM Studio or another that you already run.' },
  service: { title: 'Another service', icon: Cloud, line: 'OpenAI, Gemini, OpenRouter or the like, with your key.' },
  none: {
    title: 'None for now',
    icon: CircleOff,
    line: 'Imports, recall, reminders and review work with no chat model.',
  },
} satisfies Record<Brain, Omit<Choice<Brain>, 'value'>>;

const ORDER = ['claude', 'service', 'local', 'server', 'none'] as const;

/** A server's model names mean nothing to Claude, so they go with its address. */
const BACK_TO_CLAUDE = Settings.pick({
  brain: true,
  baseUrl: true,
  chatModel: true,
  consolidationModel: true,
  dreamModel: true,
}).parse({});

/** Whose the chat role's model is, whether or not the brain is switched on. */
function ownerOfChat({ chatModel, providers, baseUrl }: Settings): Brain {
  const name = splitRef(chatModel)?.provider ?? '';
  const added = Object.hasOwn(providers, name) ? providers[name] : undefined;
  if (added) return kindOf(added);
  if (name === LOCAL) return 'local';
  return baseUrl === null ? 'claude' : 'server';
}

function brainNamed(settings: Settings): Brain {
  return settings.brain === 'local' || settings.brain === 'none' ? settings.brain : ownerOfChat(settings);
}

/** What answers now, which is none while the chosen brain lacks its key or its model. */
export function brainInUse(settings: Settings, { brain, key }: ModelsStatus): Brain {
  const named = brainNamed(settings);
  return brain.problem || (named === 'claude' && key.source === null) ? 'none' : named;
}

/** Choosing is enough for a brain that is set up already. The others take over from their own panels. */
function settingFor(brain: Brain, settings: Settings): Settings['brain'] | null {
  if (brain === 'none') return brain;
  if (brain === 'local') return settings.localModel === null ? null : brain;
  return ownerOfChat(settings) === brain ? 'auto' : null;
}

function ClaudePanel({ settings, status }: PanelProps & { status: ModelsStatus }): ReactNode {
  const set = useAction('settings.set');
  const leave = (
    <Button variant="primary" busy={set.pending} onClick={() => void set.run(BACK_TO_CLAUDE)}>
      Use Claude instead
    </Button>
  );
  if (settings.baseUrl !== null)
    return <Callout actions={leave}>Reverie is set to use the server at {settings.baseUrl}.</Callout>;
  return (
    <>
      <KeyPanel {...status.key} />
      {status.key.source !== null && ownerOfChat(settings) !== 'claude' && (
        <Callout actions={leave}>Reverie is set to chat with {settings.chatModel}.</Callout>
      )}
    </>
  );
}

export function BrainChooser({ settings, status }: PanelProps & { status: ModelsStatus }): ReactNode {
  const change = useChange();
  const [picked, setPicked] = useState<Brain | null>(null);
  const downloading = status.installing.some(({ kind }) => kind === 'chat');
  const shown = picked ?? (downloading ? 'local' : brainNamed(settings));
  const inUse = brainInUse(settings, status);
  const { kind, problem } = status.brain;

  function pick(value: Brain): void {
    setPicked(value);
    const brain = settingFor(value, settings);
    if (brain !== null) void change({ brain });
  }

  const panels: Record<Brain, ReactNode> = {
    claude: <ClaudePanel settings={settings} status={status} />,
    service: <ProviderBrain settings={settings} kind="service" />,
    local: <ModelPicker kind="chat" current={settings.localModel} problem={kind === 'local' ? problem : null} />,
    server:
      settings.baseUrl === null || kind === 'provider' ? (
        <ProviderBrain settings={settings} kind="server" />
      ) : (
        <ServerPanel settings={settings} hasKey={status.key.source !== null} />
      ),
    none: (
      <Callout>
        Chat answers with passages from your history, and “remember …” proposes your own words. Whatever is made without
        a model is marked, and left to you to review.
      </Callout>
    ),
  };
  const choices = ORDER.map((value) => ({
    ...BRAINS[value],
    value,
    badges: value === inUse && value !== 'none' && <Badge tone="success">In use</Badge>,
  }));
  return (
    <div className={styles.loose}>
      <Choices tiled label="Brain" value={shown} choices={choices} onChange={pick} />
      {shown === brainNamed(settings) && kind !== 'local' && problem && (
        <Callout tone="warning">{problem.message}</Callout>
      )}
      {shown !== inUse && shown !== 'none' && inUse !== 'none' && (
        <p className={styles.faint}>Until this is set up, the brain marked “In use” goes on answering.</p>
      )}
      {panels[shown]}
    </div>
  );
}
