type Press = Pick<KeyboardEvent, 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** By the key's place, since Alt and Shift change the character that it types. */
const KEY = /^(?:Key([A-Z])|Digit(\d)|Arrow(\w+)|(F\d{1,2}|Space|Enter))$/;

/** A key press as Electron writes a shortcut; null if it would take a key that typing needs, or is not whole yet. */
export function acceleratorOf({ code, ctrlKey, metaKey, altKey, shiftKey }: Press, onMac: boolean): string | null {
  if (!KEY.test(code) || !(ctrlKey || metaKey || altKey)) return null;
  const held = {
    CommandOrControl: onMac ? metaKey : ctrlKey,
    Control: onMac && ctrlKey,
    Super: !onMac && metaKey,
    Alt: altKey,
    Shift: shiftKey,
  };
  const modifiers = Object.entries(held).flatMap(([name, down]) => (down ? [name] : []));
  return [...modifiers, code.replace(KEY, '$1$2$3$4')].join('+');
}
