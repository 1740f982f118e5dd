export { maskAndTell, type Masked, maskingNotice, maskSecrets, safeToStore } from './mask.ts';
