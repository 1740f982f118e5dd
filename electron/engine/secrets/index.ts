export { maskAndTell, maskingNotice, maskSecrets, safeToStore } from './mask.ts';
