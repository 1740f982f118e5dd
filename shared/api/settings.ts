import { z } from 'zod';
import type { Settings } from '../settings.ts';
import { method, USER } from './method.ts';

export const settingsMethods = {
  'settings.get': method(USER, z.object({})).reads('settings').returns<Settings>(),
  /** Changes the named settings, all or none. */
  'settings.set': method(USER, z.record(z.string(), z.unknown())).returns<Settings>(),
};
