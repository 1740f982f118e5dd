import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';

export function git(folder: string, ...args: string[]): void {
  const identity = ['-c', 'user.name=Trial', '-c', 'user.email=trial@example.invalid'];
  execFileSync('git', [...identity, ...args], { cwd: folder, env: { PATH: process.env.PATH }, stdio: 'pipe' });
}

export function makeRepository(folder: string): string {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init');
  return folder;
}
