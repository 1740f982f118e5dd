export { useCopy } from './data/copies.ts';
export { Downloads } from './models/progress.tsx';
export { enterSample, SampleBanner } from './sample.tsx';
export { SETTINGS_SECTIONS } from './sections.ts';
export { SettingsView } from './settings-view.tsx';
export { LanguageAdvice } from './welcome/language-advice.tsx';
export { Welcome } from './welcome/welcome.tsx';
