export { Projects } from './projects.tsx';
