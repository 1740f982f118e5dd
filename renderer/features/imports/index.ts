export { ImportDropZone } from './drop-zone.tsx';
export { dropImportPreview } from './flow.ts';
export { ImportsView } from './imports-view.tsx';
