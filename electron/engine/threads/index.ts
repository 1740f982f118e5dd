export { runChoreIfDue } from './chores.ts';
export { findJob, hurryThread, type JobRequest, queueJob, runJob, startJob } from './jobs.ts';
export { cancelThread, isUnfinished, moveThread, wakeThread } from './lifecycle.ts';
export {
  ancestorsOf,
  childrenOf,
  createThread,
  familyOf,
  findThread,
  getThread,
  type NewThread,
  selectThreads,
  takePlace,
  updateThread,
} from './rows.ts';
export { createScheduler } from './scheduler.ts';
export { waitUntil } from './waiting.ts';
