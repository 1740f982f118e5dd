#!/usr/bin/env node
import { launch } from '../electron/tooling/launcher/launch.js';

await launch('dist/node/cli.js', { args: process.argv.slice(2), underNpm: false });
