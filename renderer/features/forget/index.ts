export { ForgetDialog } from './forget-dialog.tsx';
export { UndoImportDialog } from './undo-import-dialog.tsx';
export { Preview as ForgetPreview } from './preview.tsx';
