export { type Step, useChanges } from './changes.ts';
export { EdgeVerdict } from './edge-verdict.tsx';
export { FilterMenu, filtersIn } from './filter-menu.tsx';
export { HealthView } from './health/health-view.tsx';
export { InspectorPanel } from './inspector/inspector-panel.tsx';
export { JoinActions } from './join-actions.tsx';
export { LibraryView } from './library/library-view.tsx';
export { MemoryEditor } from './memory-editor.tsx';
export { EDGE_WORDS, graphPath, STATUS_LABELS } from './words.ts';
