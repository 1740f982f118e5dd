export { mentionsIn } from './mentions.ts';
export { PagesView } from './pages-view.tsx';
