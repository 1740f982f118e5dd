import { writeSync } from 'node:fs';
import { SCENARIOS } from './scenarios.ts';

const [name = '', home = '', fatalStep = ''] = process.argv.slice(2);
// Written at once, so that no line is lost with the process.
const say = (line: string): void => void writeSync(process.stdout.fd, `${line}\n`);
let steps = 0;

await SCENARIOS[name]?.work(home, {
  ack: (token) => say(`ack ${token}`),
  // It goes on working after it has said so: the kill lands wherever the scheduler lets it, inside SQLite as often as not.
  step() {
    if (++steps === Number(fatalStep)) say('now');
  },
});
say(`done ${steps}`);
