import type { ReactNode } from 'react';
export const LibraryView: () => ReactNode = () => null;
export const HealthView: () => ReactNode = () => null;
export const InspectorPanel: (props: { id: string; onClose: () => void }) => ReactNode = () => null;
