import type { Command } from 'commander';
import type { Cli } from '../cli.ts';

export function addRecall(_memory: Command, _cli: Cli): void {}
