import type { Database, Statement } from 'better-sqlite3';
import type { Topic } from '#shared/api/method.ts';
import type { Audience } from './visibility.ts';

/** All that a feature can do with the store, beside calling this folder's queries. None of these may await. */
export interface Store {
  /** Takes the write lock at once, so that a read inside it cannot go stale. Inside another, it can fail by itself. */
  transaction<Result>(work: () => Result): Result;
  /** Joins the transaction that is open, if one is: a savepoint makes FTS5 flush, and slows an import severalfold. */
  atomically<Result>(work: () => Result): Result;
  /** Reads one state of the store, and holds up no writer. */
  snapshot<Result>(read: () => Result): Result;
  isOpen(): boolean;
  close(): void;
}

/** A `Context` is one. */
export interface WithStore {
  store: Store;
  /** Whether what is read for this audience may go to a model that must have nothing private. */
  hidesPrivateFrom?(audience: Audience): boolean;
  /** Whether what is read for this audience may go to a model elsewhere, while an import is kept to this machine. */
  hidesLocalImportsFrom?(audience: Audience): boolean;
}

export interface Watcher {
  /** Before each query and each transaction. It refuses one by throwing. */
  before?: (writes: boolean) => void;
  wrote?: (topics: readonly Topic[]) => void;
}

interface Connection {
  db: Database;
  watcher: Watcher;
  statements: Map<string, Statement>;
}

const STATEMENTS_KEPT = 1000;
const connections = new WeakMap<Store, Connection>();

export function createStore(db: Database, watcher: Watcher = {}): Store {
  const transact = db.transaction((work: () => unknown) => work());
  const store: Store = {
    transaction<Result>(work: () => Result) {
      watcher.before?.(true);
      return transact.immediate(work) as Result;
    },
    atomically: (work) => (db.inTransaction ? work() : store.transaction(work)),
    snapshot: <Result>(read: () => Result) => transact.deferred(read) as Result,
    isOpen: () => db.open,
    close: () => void db.close(),
  };
  connections.set(store, { db, watcher, statements: new Map() });
  return store;
}

export function connectionOf({ store }: WithStore): Connection {
  const connection = connections.get(store);
  if (!connection) throw new TypeError('That store was not opened by createStore.');
  return connection;
}

/** SQLite prepares a statement again at each call if its planner looked at a bound value. A `+` hides the value. */
const BEFORE_BOUND_VALUE = /(?:\bLIMIT|\bIS|[=<>]) (?=[?@])/g;

/** A statement is prepared once for each connection. */
export function prepared({ db, statements, watcher }: Connection, sql: string): Statement {
  let statement = statements.get(sql);
  if (!statement) {
    if (statements.size > STATEMENTS_KEPT) statements.clear();
    statements.set(sql, (statement = db.prepare(sql.replace(BEFORE_BOUND_VALUE, '$&+'))));
  }
  watcher.before?.(!statement.readonly);
  return statement;
}
