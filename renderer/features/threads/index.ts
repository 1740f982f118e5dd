export { ThreadFiles } from './files.tsx';
export { StateBadge, StateIcon, STATES, ThreadActions } from './state.tsx';
export { ThreadsView } from './threads-view.tsx';
