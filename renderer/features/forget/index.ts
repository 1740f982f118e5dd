export { ForgetDialog } from './forget-dialog.tsx';
export { UndoImportDialog } from './undo-import-dialog.tsx';
