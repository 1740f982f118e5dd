import {
  Activity,
  BookUser,
  GitFork,
  Import,
  Inbox,
  Library,
  type LucideIcon,
  MessageCircle,
  MoonStar,
  Plug,
  Settings,
  Sun,
  Waypoints,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { ChatView } from '../features/chat/index.ts';
import { ClientsView } from '../features/clients/index.ts';
import { DreamsView } from '../features/dreams/index.ts';
import { GraphView } from '../features/graph/index.ts';
import { ImportsView } from '../features/imports/index.ts';
import { HealthView, LibraryView } from '../features/memory/index.ts';
import { PagesView } from '../features/pages/index.ts';
import { ReviewView } from '../features/review/index.ts';
import { SettingsView } from '../features/settings/index.ts';
import { ThreadsView } from '../features/threads/index.ts';
import { TodayView } from '../features/today/index.ts';

export interface View {
  name: string;
  icon: LucideIcon;
  path: string;
  /** What may follow the path, as wouter writes it. */
  params: string;
  keys: string;
  component: ComponentType;
}

/** The sidebar, the router, the palette and the shortcuts are all made from this list. */
export const VIEWS: readonly View[] = [
  { name: 'Today', icon: Sun, path: '/today', params: '/:action?', keys: '$mod+d', component: TodayView },
  {
    name: 'Chat',
    icon: MessageCircle,
    path: '/chat',
    params: '/:id?/:messageId?',
    keys: '$mod+1',
    component: ChatView,
  },
  { name: 'Review', icon: Inbox, path: '/review', params: '/:id?', keys: '$mod+2', component: ReviewView },
  { name: 'Pages', icon: BookUser, path: '/pages', params: '/:id?', keys: '$mod+b', component: PagesView },
  { name: 'Memory', icon: Library, path: '/memory', params: '/*?', keys: '$mod+3', component: LibraryView },
  { name: 'Graph', icon: Waypoints, path: '/graph', params: '/*?', keys: '$mod+4', component: GraphView },
  { name: 'Dreams', icon: MoonStar, path: '/dreams', params: '/:id?', keys: '$mod+5', component: DreamsView },
  { name: 'Threads', icon: GitFork, path: '/threads', params: '/:id?', keys: '$mod+6', component: ThreadsView },
  { name: 'Health', icon: Activity, path: '/health', params: '', keys: '$mod+7', component: HealthView },
  { name: 'Import', icon: Import, path: '/import', params: '/:id?', keys: '$mod+8', component: ImportsView },
  { name: 'Clients', icon: Plug, path: '/clients', params: '/:tab?', keys: '$mod+9', component: ClientsView },
  {
    name: 'Settings',
    icon: Settings,
    path: '/settings',
    params: '/:section?',
    keys: '$mod+,',
    component: SettingsView,
  },
];
