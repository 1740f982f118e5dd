import {
  AppWindow,
  Brain,
  Database,
  GitFork,
  Inbox,
  type LucideIcon,
  MoonStar,
  NotebookPen,
  Plug,
  ScanSearch,
  Wallet,
  Wrench,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { ToolsPanel } from '../tools/index.ts';
import { DataPanel } from './data/panel.tsx';
import { AppPanel } from './panels/app.tsx';
import { BrainPanel } from './panels/brain.tsx';
import { BudgetPanel } from './panels/budget.tsx';
import { CapturePanel } from './panels/capture.tsx';
import { ConnectionsPanel } from './panels/connections.tsx';
import { DreamsPanel } from './panels/dreams.tsx';
import { InstructionsPanel } from './panels/instructions.tsx';
import { RecallPanel } from './panels/recall.tsx';
import { ThreadsPanel } from './panels/threads.tsx';
import type { PanelProps } from './use-change.ts';

interface SettingsSection {
  /** What follows `/settings/`. */
  id: string;
  name: string;
  icon: LucideIcon;
  /** Other words by which the palette finds it. */
  words: string;
  panel: ComponentType<PanelProps>;
}

export const SETTINGS_SECTIONS: readonly [SettingsSection, ...SettingsSection[]] = [
  {
    id: 'brain',
    name: 'Brain',
    icon: Brain,
    words: 'claude api key model local server provider openai gemini openrouter ollama price private',
    panel: BrainPanel,
  },
  {
    id: 'instructions',
    name: 'Instructions',
    icon: NotebookPen,
    words: 'custom prompt style project standing memory',
    panel: InstructionsPanel,
  },
  { id: 'recall', name: 'Recall', icon: ScanSearch, words: 'embedding model download reindex', panel: RecallPanel },
  { id: 'capture', name: 'Capture and review', icon: Inbox, words: 'mode policy proposals', panel: CapturePanel },
  { id: 'dreams', name: 'Dreams', icon: MoonStar, words: 'pressure threshold', panel: DreamsPanel },
  { id: 'budget', name: 'Budget', icon: Wallet, words: 'spend cost money', panel: BudgetPanel },
  { id: 'threads', name: 'Threads and web', icon: GitFork, words: 'search internet', panel: ThreadsPanel },
  { id: 'tools', name: 'Tools', icon: Wrench, words: 'mcp servers allow permissions', panel: ToolsPanel },
  {
    id: 'connections',
    name: 'Connections',
    icon: Plug,
    words: 'mcp claude code cursor codex',
    panel: ConnectionsPanel,
  },
  { id: 'data', name: 'Data', icon: Database, words: 'export restore doctor store', panel: DataPanel },
  { id: 'app', name: 'App', icon: AppWindow, words: 'appearance tray shortcut welcome', panel: AppPanel },
];
