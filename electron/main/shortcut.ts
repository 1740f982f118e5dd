import { globalShortcut } from 'electron';

/** Returns the function that names the shortcut, or none by an empty string. */
export function createShortcut(
  onPress: () => void,
  onSet: (keys: string, refused: boolean) => void,
): (keys: string) => void {
  let wanted: string | undefined;
  return (keys) => {
    if (keys === wanted) return;
    wanted = keys;
    globalShortcut.unregisterAll();
    onSet(keys, keys !== '' && !register(keys, onPress));
  };
}

function register(keys: string, onPress: () => void): boolean {
  try {
    return globalShortcut.register(keys, onPress);
  } catch (error) {
    // Electron's answer to words that name no keys.
    if (error instanceof TypeError) return false;
    throw error;
  }
}
