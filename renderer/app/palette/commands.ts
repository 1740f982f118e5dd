import {
  Archive,
  Bell,
  BookOpen,
  Eraser,
  FlaskConical,
  Layers,
  UserRound,
  type LucideIcon,
  Monitor,
  Moon,
  MoonStar,
  Sparkles,
  SquarePen,
  Sun,
  VenetianMask,
} from 'lucide-react';
import { compose, NEW_CONVERSATION_KEYS } from '../../features/chat/index.ts';
import { enterSample, SETTINGS_SECTIONS, useCopy } from '../../features/settings/index.ts';
import { askText, formatCount, navigate, toast, toastError, useAction, usePlatform } from '../../ui/index.ts';
import { VIEWS } from '../views.ts';

export interface Command {
  name: string;
  icon: LucideIcon;
  /** Other words by which it is found. */
  words?: string;
  keys?: string;
  run: () => unknown;
}

export const PLACES: Command[] = [
  ...VIEWS.map(({ name, icon, path, keys }) => ({ name, icon, keys, words: 'go open', run: () => navigate(path) })),
  { name: 'About me', icon: UserRound, words: 'core memory', run: () => navigate('/memory/about') },
  { name: 'Recall bench', icon: FlaskConical, words: 'memory search scores', run: () => navigate('/memory/recall') },
  ...SETTINGS_SECTIONS.map(({ id, name, icon, words }) => ({
    name: `Settings: ${name}`,
    icon,
    words,
    run: () => navigate(`/settings/${id}`),
  })),
];

export function useActions({ forgetPhrase }: { forgetPhrase: () => void }): Command[] {
  const platform = usePlatform();
  const remember = useAction('memory.remember');
  const undo = useAction('proposals.undo');
  const consolidate = useAction('consolidation.run');
  const dream = useAction('dream.start');
  const backUp = useCopy('upkeep.backup');
  const settings = useAction('settings.set');

  async function rememberSomething(): Promise<void> {
    const text = await askText({
      title: 'Remember something',
      body: 'It goes straight into long-term memory, in your words.',
      label: 'Memory',
      action: 'Remember',
    });
    const changed = text === null ? undefined : await remember.run({ text });
    if (changed) toast('Remembered', { undo: () => undo.run({ id: changed.verdictId }) });
  }

  async function consolidateNow(): Promise<void> {
    toast('Going over recent conversations…', { id: 'consolidation' });
    const report = await consolidate.run({});
    if (!report) return;
    const body = report.failures[0]?.message ?? `${formatCount(report.proposals, 'proposal')} made.`;
    toast(`Went over ${formatCount(report.conversations, 'conversation')}`, { id: 'consolidation', body });
  }

  async function dreamNow(): Promise<void> {
    const started = await dream.run({});
    if (started) navigate(`/dreams/${encodeURIComponent(started.id)}`);
  }

  async function toggleSample(): Promise<void> {
    await ((await platform.inSample()) ? platform.setSample(false) : enterSample(platform));
  }

  return [
    {
      name: 'New conversation',
      icon: SquarePen,
      keys: NEW_CONVERSATION_KEYS,
      words: 'chat',
      run: () => compose('new'),
    },
    { name: 'New incognito conversation', icon: VenetianMask, words: 'private chat', run: () => compose('incognito') },
    { name: 'Remember something…', icon: Sparkles, words: 'add new memory', run: rememberSomething },
    { name: 'New reminder…', icon: Bell, words: 'remind me today', run: () => navigate('/today/new') },
    { name: 'Forget a word or phrase…', icon: Eraser, words: 'delete erase', run: forgetPhrase },
    {
      name: 'Enter or leave the sample',
      icon: BookOpen,
      words: 'demo try',
      run: () => toggleSample().catch(toastError),
    },
    { name: 'Consolidate now', icon: Layers, words: 'summarise extract', run: consolidateNow },
    { name: 'Dream now', icon: MoonStar, words: 'start reflect patterns', run: dreamNow },
    { name: 'Back up to a file…', icon: Archive, words: 'backup copy data', run: () => backUp.start() },
    { name: 'Use the light theme', icon: Sun, words: 'mode appearance', run: () => settings.run({ theme: 'light' }) },
    { name: 'Use the dark theme', icon: Moon, words: 'mode appearance', run: () => settings.run({ theme: 'dark' }) },
    {
      name: 'Use the system’s theme',
      icon: Monitor,
      words: 'mode appearance',
      run: () => settings.run({ theme: 'system' }),
    },
  ];
}

/** Every typed word must begin one of the command's words. */
export function matching(commands: Command[], typed: string): Command[] {
  const sought = typed.toLowerCase().split(/\s+/);
  return commands.filter(({ name, words = '' }) =>
    sought.every((word) => ` ${name} ${words}`.toLowerCase().includes(` ${word}`)),
  );
}
