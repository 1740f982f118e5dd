export { GraphView, preloadGraph } from './graph-view.tsx';
