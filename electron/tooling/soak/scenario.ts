import { deepStrictEqual } from 'node:assert';
import { checkIndexes, sqlOn } from '../../testing/sql.ts';
import { openAt, settle, type Soaked } from './engine.ts';

export interface Reporter {
  /** Says that a write has been acknowledged. */
  ack: (token: string) => void;
  /** Marks a moment from which the kill may be sent. */
  step: () => void;
}

export interface Scenario {
  /** Fills the folder that each round starts from. */
  prepare(home: string): Promise<void>;
  /** In the process that is killed. */
  work(home: string, reporter: Reporter): Promise<void>;
  /** In another process, afterwards. It throws if anything is lost, doubled or broken. */
  verify(home: string, acks: string[]): Promise<void>;
}

interface EngineScenario {
  prepare?(engine: Soaked): void | Promise<void>;
  work(engine: Soaked, ack: Reporter['ack']): Promise<unknown>;
  verify(engine: Soaked, acks: string[]): void | Promise<void>;
}

export function expectNoRows({ ctx }: Soaked, what: string, sql: string): void {
  deepStrictEqual(sqlOn(ctx).all(sql), [], what);
}

function expectSound(engine: Soaked): void {
  deepStrictEqual(sqlOn(engine.ctx).column('PRAGMA integrity_check'), ['ok']);
  expectNoRows(engine, 'broken references', 'PRAGMA foreign_key_check');
  deepStrictEqual(checkIndexes(engine.ctx), []);
}

async function using(home: string, use: (engine: Soaked) => void | Promise<void>): Promise<void> {
  const engine = openAt(home);
  try {
    await use(engine);
  } finally {
    await engine.close();
  }
}

export function onEngine(scenario: EngineScenario): Scenario {
  return {
    prepare: (home) =>
      using(home, async (engine) => {
        engine.ctx.settings.set({ review: 'manual' });
        await scenario.prepare?.(engine);
        await engine.idle();
      }),
    work: (home, { ack, step }) =>
      using(home, async (engine) => {
        const { store } = engine.ctx;
        Object.defineProperty(engine.ctx, 'store', {
          get() {
            step();
            return store;
          },
        });
        await scenario.work(engine, ack);
      }),
    verify: (home, acks) =>
      using(home, async (engine) => {
        expectSound(engine);
        await settle(engine);
        await scenario.verify(engine, acks);
        await engine.idle();
        expectNoRows(engine, 'unfinished work', `SELECT job, state, failure FROM thread WHERE state != 'done'`);
        expectSound(engine);
      }),
  };
}
