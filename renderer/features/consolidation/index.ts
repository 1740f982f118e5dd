export { BackgroundStatus } from './background-status.tsx';
export { ConsolidationEstimate } from './estimate.tsx';
