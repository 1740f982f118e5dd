export { findJob, hurryThread, isResting, type JobRequest, queueJob, runJob, startJob, waitUntil } from './jobs.ts';
export { runChoreIfDue } from './leases.ts';
export {
  cancelThread,
  captureOf,
  createThread,
  isUnfinished,
  moveThread,
  updateThread,
  wakeThread,
} from './lifecycle.ts';
export { createScheduler } from './scheduler.ts';
