import { startShell } from './shell.ts';

// Not awaited: Electron is never ready while its entry module waits at the top level.
void startShell({ env: process.env, argv: process.argv });
