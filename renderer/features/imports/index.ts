export { ImportDropZone } from './drop-zone.tsx';
export { ImportsView } from './imports-view.tsx';
