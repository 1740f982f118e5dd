import type { ReactNode } from 'react';
export const DreamsView: () => ReactNode = () => null;
export const WakeDigest: () => ReactNode = () => null;
