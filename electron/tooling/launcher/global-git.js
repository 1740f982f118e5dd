import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from './places.js';

/**
 * Mends `npm install --global git+…`. npm prepares its clone with a second npm, which inherits `--global` and so links
 * the clone into the place where the first is about to unpack. The first would unpack through that link, and then
 * delete the clone. So the link is taken away here, when the first npm runs `prepare`, just before it unpacks.
 *
 * The second npm also clears that place, while the first would be filling it with dependencies. That is why
 * package.json bundles one tiny dependency: npm unpacks a package that has a bundle before it starts on any other.
 * @param {NodeJS.ProcessEnv} env
 */
export function unlinkClone({ npm_config_global, npm_config_global_prefix, npm_package_name, _PACOTE_NO_PREPARE_ }) {
  const inFirstNpm = npm_config_global === 'true' && _PACOTE_NO_PREPARE_ === undefined;
  // A link to anything but npm's own clone is the user's, from `npm link`.
  if (!inFirstNpm || !basename(ROOT).startsWith('git-clone') || !npm_config_global_prefix || !npm_package_name) return;
  const place = join(
    npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    npm_package_name,
  );
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(ROOT)) return;
  unlinkSync(place);
  mkdirSync(place);
}
