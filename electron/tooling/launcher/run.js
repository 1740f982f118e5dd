// What package.json's scripts call: `node run.js [ENTRY [ARGUMENT…]]`.
import { unlinkClone } from './global-git.js';
import { launch } from './launch.js';

const [entry = null, ...args] = process.argv.slice(2);
if (process.env.npm_lifecycle_event === 'prepare') unlinkClone(process.env);
await launch(entry, { args, underNpm: true });
