import type { ReactNode } from 'react';
export const BackgroundStatus: () => ReactNode = () => null;
export const ConsolidationEstimate: (props: { importId: string }) => ReactNode = () => null;
