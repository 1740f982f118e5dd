import type { ReactNode } from 'react';
export const GraphView: () => ReactNode = () => null;
