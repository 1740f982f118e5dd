import type { Command } from 'commander';
import type { Cli } from '../cli.ts';

export function addChange(_memory: Command, _cli: Cli): void {}
