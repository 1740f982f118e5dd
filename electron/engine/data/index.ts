// The only SQL is in this folder. What a query is built from stays inside it.
export * from './attachments.ts';
export * from './blocks.ts';
export * from './bulk.ts';
export * from './card.ts';
export * from './clients.ts';
export {
  isOfOlderFormat,
  openDatabase,
  type Opening,
  outsideVersion,
  withCopy,
  writeUnlessBusy,
} from './connection.ts';
export * from './consolidation.ts';
export * from './conversations.ts';
export * from './corrections.ts';
export * from './dreams.ts';
export * from './erasing.ts';
export { explainStoreError } from './errors.ts';
export { exportLines, loadExport } from './export-format.ts';
export * from './file-lock.ts';
export * from './findings.ts';
export * from './forgetting.ts';
export * from './forks.ts';
export * from './graph.ts';
export * from './import-messages.ts';
export * from './import-notes.ts';
export * from './import-undo.ts';
export * from './imports.ts';
export * from './library.ts';
export * from './lineage.ts';
export * from './loops.ts';
export * from './marks.ts';
export * from './page-names.ts';
export * from './pages.ts';
export * from './privacy.ts';
export * from './projects.ts';
export * from './proposals.ts';
export { FORGOTTEN } from './registry.ts';
export * from './reminders.ts';
export * from './replies.ts';
export * from './salvage.ts';
export * from './scheduling.ts';
export * from './search-index.ts';
export * from './sent.ts';
export * from './sessions.ts';
export * from './spend.ts';
export * from './standing.ts';
export type { Store, WithStore } from './store.ts';
export * from './thread-models.ts';
export * from './threads.ts';
export * from './today.ts';
export * from './tool-calls.ts';
export * from './vectors.ts';
export * from './verdicts.ts';
export { ANY_JOB, type Audience, BOOKKEEPING, chatIn, jobIn, THE_USER } from './visibility.ts';
export { clientIn, JOB_WITHOUT_MODEL, mayReadUnscoped, readsEveryProject, scopeToWrite } from './visibility.ts';
export * from './whole-file.ts';
