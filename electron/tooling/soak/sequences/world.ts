import { deepStrictEqual } from 'node:assert';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Client } from '#shared/api/index.ts';
import { SECOND } from '#shared/time.ts';
import { openRig, type Rig } from '../../../testing/rig.ts';
import { checkIndexes, sqlOn } from '../../../testing/sql.ts';
import { embedder } from '../engine.ts';
import { type Brain, brainOf } from './brain.ts';
import { byteScanner, type Claim, claimsOf, isCurrent, type Place, type View, viewOf } from './view.ts';
import { Words, wordsIn, wordsInBytes } from './words.ts';

/** An incognito conversation that a killed process left is erased within this long of the next start. */
const ABANDONED_MS = 15 * SECOND;

/** Verdicts that one call gave, and the store on either side of them. */
interface Deed {
  verdictIds: string[];
  before: View;
  after: View;
}

/** The plain model. A restore puts back the one that was true of its copy. */
export interface Model {
  /** What must be in the store. */
  owed: Set<Claim>;
  deeds: Deed[];
}

export interface Copy {
  file: string;
  /** One in the data folder, which forgetting reaches. */
  automatic: boolean;
  model: Model;
  /** The store when it was made, and whether restoring must give exactly that. */
  view: View;
  exact: boolean;
}

function copyOf({ owed, deeds }: Model): Model {
  return { owed: new Set(owed), deeds: [...deeds] };
}

/** A real engine, and what the user has a right to expect of it. */
export class World {
  readonly #root = mkdtempSync(join(tmpdir(), 'reverie-sequence-'));
  readonly #home = join(this.#root, 'home');
  readonly #scan = byteScanner(this.#home);
  readonly #mayGo = new Set<Claim>();
  #files = 0;
  readonly words = new Words();
  readonly brain: Brain = brainOf(this.words);
  readonly copies: Copy[] = [];
  /** What has been said in the incognito conversation that is open. */
  incognito: { id: string; words: string[] } | null = null;
  model: Model = { owed: new Set(), deeds: [] };
  /** What must be in no byte of the data folder. */
  readonly forgotten = new Set<string>();
  rig: Rig;
  /** As the last step left it. */
  view: View;
  readonly call: Client['call'];

  constructor(succeeded: (method: string) => void) {
    mkdirSync(this.#home, { mode: 0o700 });
    this.rig = openRig({ home: this.#home, model: this.brain.model, embedder });
    this.view = this.look();
    this.call = async (name, input) => {
      const output = await this.rig.call(name, input);
      succeeded(name);
      return output;
    };
  }

  look(): View {
    return viewOf(this.rig.ctx, this.words);
  }

  /** A new path among the user's own files, outside the data folder. */
  path(name: string): string {
    return join(this.#root, `${++this.#files}-${name}`);
  }

  /** An import dates a note by its file, so that is set by the engine's clock. */
  write(file: string, text: string): void {
    const now = new Date(this.rig.ctx.clock.now());
    writeFileSync(file, text);
    utimesSync(file, now, now);
  }

  ids(sql: string): string[] {
    return sqlOn(this.rig.ctx).column(sql);
  }

  owe(place: Place, ...words: string[]): void {
    for (const claim of claimsOf(place, words)) this.model.owed.add(claim);
  }

  /** This step may take these away. Whatever of them it leaves is still owed. */
  allow(claims: readonly Claim[]): void {
    for (const claim of claims) this.#mayGo.add(claim);
  }

  keepCopy(file: string, automatic: boolean, exact: boolean): void {
    this.copies.push({ file, automatic, model: copyOf(this.model), view: this.view, exact });
  }

  goBackTo({ model, automatic, file }: Copy): void {
    // A copy of the user's own is out of forgetting's reach, and brings back what it holds.
    if (!automatic) for (const word of wordsInBytes(readFileSync(file))) this.forgotten.delete(word);
    this.model = copyOf(model);
  }

  endIncognito(): void {
    for (const word of this.incognito?.words ?? []) this.forgotten.add(word);
    this.incognito = null;
  }

  async restart(how: 'quit' | 'kill'): Promise<void> {
    const now = this.rig.ctx.clock.now();
    if (how === 'kill') this.rig.crash();
    else await this.rig.close();
    this.rig = openRig({ home: this.#home, model: this.brain.model, embedder, now });
    await this.rig.advance(0);
    if (how === 'kill') await this.rig.advance(ABANDONED_MS);
    this.endIncognito();
  }

  /** The invariants, after every step. */
  check(): void {
    this.view = this.look();
    this.#checkKept();
    this.#checkOneCurrent();
    this.#checkForgotten();
    this.#checkBackups();
  }

  #checkKept(): void {
    const { claims, memories } = this.view;
    const { owed } = this.model;
    const gone = owed.difference(claims);
    deepStrictEqual([...gone.difference(this.#mayGo)], [], `Lost: ${[...gone.difference(this.#mayGo)].join(', ')}`);
    for (const claim of gone) owed.delete(claim);
    this.#mayGo.clear();
    const current = memories.filter(isCurrent).flatMap(({ text }) => wordsIn(text));
    this.owe('current', ...this.words.statedByUser(current));
    this.owe('fact', ...this.words.factsOf(current));
  }

  #checkOneCurrent(): void {
    // A project may have a version of its own, beside the one that holds everywhere.
    const held = this.view.memories
      .filter(isCurrent)
      .flatMap(({ text, scope }) => this.words.factsOf(wordsIn(text)).map((fact) => `${fact} in ${scope ?? 'all'}`));
    const twice = held.filter((fact, index) => held.indexOf(fact) !== index);
    deepStrictEqual(twice, [], `Two current versions: ${twice.join(', ')}`);
  }

  #checkForgotten(): void {
    const { forgotten } = this;
    if (forgotten.size === 0) return;
    const traces = [...this.#scan()].flatMap(([file, words]) =>
      [...words.intersection(forgotten)].map((word) => `${word} in ${basename(file)}`),
    );
    deepStrictEqual(traces, [], `Not forgotten: ${traces.join(', ')}`);
  }

  /** Daily ones may be thinned, but not by forgetting, which has its own check. */
  #checkBackups(): void {
    const files = this.backups();
    const lost = this.copies.filter(({ file }) => file.includes('before-restore') && !files.includes(file));
    deepStrictEqual(lost.length, 0, 'A store that a restore replaced is gone.');
    for (const file of files) if (!this.copies.some((copy) => copy.file === file)) this.keepCopy(file, true, false);
  }

  /** By the name that each had before it was packed. */
  backups(): string[] {
    return this.rig.ctx.dataFolder.backups().map(({ file }) => file.replace(/\.gz$/, ''));
  }

  /** Too slow for every step, and what it finds does not mend by itself. */
  checkSound(): void {
    const { ctx } = this.rig;
    deepStrictEqual(checkIndexes(ctx), []);
    deepStrictEqual(sqlOn(ctx).all('PRAGMA foreign_key_check'), []);
    deepStrictEqual(this.ids(`SELECT failure FROM thread WHERE failure ->> 'code' = 'internal'`), []);
  }

  async close(): Promise<void> {
    await this.rig.close();
    rmSync(this.#root, { recursive: true, force: true });
  }
}
