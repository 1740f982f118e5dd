import { runHook } from './run.ts';

// A hook's settings cannot name variables, so `connect` passes them as NAME=value after the event.
const [event, ...variables] = process.argv.slice(2);
for (const [name = '', ...value] of variables.map((variable) => variable.split('=')))
  if (name.startsWith('REVERIE_')) process.env[name] = value.join('=');

void runHook(process.env, event);
