import { basename } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { seedFrom } from '../../testing/seeds.ts';

seedFrom(basename(expect.getState().testPath ?? ''));
beforeEach(({ task }) => seedFrom(task.name));
