import type { ReactNode } from 'react';
export const SettingsView: () => ReactNode = () => null;
export const Welcome: () => ReactNode = () => null;
export const SampleBanner: () => ReactNode = () => null;
