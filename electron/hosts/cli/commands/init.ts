import type { Command } from 'commander';
import type { Cli } from '../cli.ts';

export function addInit(_memory: Command, _cli: Cli): void {}
