export { ModelLine } from './model-line.tsx';
export { ModelSelect } from './model-select.tsx';
export { describePrice } from './words.ts';
