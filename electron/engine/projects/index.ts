export { projectsFeature } from './moving.ts';
export { type Place, placeOf, projectNamed, respellScopes } from './naming.ts';
