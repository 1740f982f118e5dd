import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from '../launcher/places.js';
import { bundleNode } from './bundle.ts';

// Vite would otherwise follow a test runner's NODE_ENV, and ship React's development build.
process.env.NODE_ENV = 'production';

await bundleNode(join(ROOT, 'dist', 'node'));
await build({ configFile: join(ROOT, 'vite.config.ts'), logLevel: 'warn' });
