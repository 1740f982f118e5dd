import type { Command } from 'commander';
import type { Cli } from '../cli.ts';

export function addForget(_memory: Command, _cli: Cli): void {}
