export { GraphView } from './graph-view.tsx';
export { preloadGraph } from './preload.ts';
