// What package.json's scripts call: `node run.js [ENTRY [ARGUMENT…]]`.
import { launch } from './launch.js';

const [entry = null, ...args] = process.argv.slice(2);
await launch(entry, { args, underNpm: true });
