export { PrivateButton, PrivateSwitch, PrivateToggle } from './controls.tsx';
