// `npm run dist` builds this system's installers into release/. Further arguments go to electron-builder.
import { oldestMacos } from '../../hosts/machine/needs.ts';
import { runStep } from '../checks/steps.ts';
import { putThisNodeFirst } from '../launcher/places.js';

// In three parts, or the option's parser would make a number of it.
const minimum = `--config.mac.minimumSystemVersion=${oldestMacos(process.arch)}.0.0`;

putThisNodeFirst();
const built = await runStep(
  {
    name: 'installers',
    command: ['electron-builder', 'electron-builder', '--publish=never', minimum, ...process.argv.slice(2)],
  },
  'live',
);
process.exitCode = built ? 0 : 1;
