export { Approvals } from './approvals.tsx';
export { ToolsPanel } from './panel.tsx';
