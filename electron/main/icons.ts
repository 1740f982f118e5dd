import { join } from 'node:path';
import { packageRoot } from '../hosts/transport/renderer-files.ts';

export function iconFile(name: 'icon' | 'tray' | 'trayTemplate'): string {
  return join(packageRoot(), 'resources', 'icons', `${name}.png`);
}
