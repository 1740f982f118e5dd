// `npm run dist` builds this system's installers into release/. Further arguments go to electron-builder.
import { runStep } from '../checks/steps.ts';
import { putThisNodeFirst } from '../launcher/places.js';

putThisNodeFirst();
const built = await runStep(
  {
    name: 'installers',
    command: ['electron-builder', 'electron-builder', '--publish=never', ...process.argv.slice(2)],
  },
  'live',
);
process.exitCode = built ? 0 : 1;
