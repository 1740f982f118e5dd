import type { ReactNode } from 'react';
export const ImportsView: () => ReactNode = () => null;
export const ImportDropZone: () => ReactNode = () => null;
