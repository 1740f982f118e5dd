export { findBlock, findBlocks, getBlock, insertBlock, previewOf, selectBlocks } from './blocks.ts';
export { cite } from './citations.ts';
export { coreBlocks, coreMemory } from './core.ts';
export { edgesOf, insertEdge } from './edges.ts';
export { memoryFeature, visibleTo } from './handlers.ts';
export { appendMessage, messagesAfter, messagesBefore, messagesBetween, type NewMessage } from './messages.ts';
export { settleRetries, takeNote } from './notes.ts';
export { addSources, sourcesOf } from './sources.ts';
export { changeByVerdict, createByVerdict, stateOf, versionsOf } from './versions.ts';
