import type { ReactNode } from 'react';
export const ThreadsView: () => ReactNode = () => null;
