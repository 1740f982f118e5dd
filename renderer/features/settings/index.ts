export { useCopy } from './data/copies.ts';
export { enterSample, SampleBanner } from './sample.tsx';
export { SETTINGS_SECTIONS } from './sections.ts';
export { SettingsView } from './settings-view.tsx';
export { Welcome } from './welcome/welcome.tsx';
