import { z } from 'zod';
import { Name } from '../memory.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

export interface Project {
  name: string;
  /** The git repositories that are known to be it. */
  folders: string[];
  memories: number;
  conversations: number;
  activeAt: Instant | null;
}

export interface Moved {
  name: string;
  /** Each long-term memory is moved by a verdict of its own. */
  verdictIds: string[];
}

export const projectsMethods = {
  'projects.list': method(USER, z.object({})).reads('memory', 'threads', 'clients').returns<Project[]>(),
  /** Refuses a name that another project has. */
  'projects.rename': method(USER, z.object({ from: Name, to: Name })).returns<Moved>(),
  'projects.merge': method(USER, z.object({ from: Name, into: Name })).returns<Moved>(),
};
