export { ForgetDialog } from './forget-dialog.tsx';
