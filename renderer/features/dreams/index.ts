export { DreamsView } from './dreams-view.tsx';
export { WakeDigest } from './wake-digest.tsx';
