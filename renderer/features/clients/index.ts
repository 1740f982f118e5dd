export { ClientsView } from './clients-view.tsx';
export { GivenTo } from './log.tsx';
export { NarrowingSuggestion } from './suggestion.tsx';
