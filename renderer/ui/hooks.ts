import { useEffect, useEffectEvent, useState } from 'react';
import { tinykeys } from 'tinykeys';

const TYPING = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]';
const POPUP = '[role=dialog], [role=alertdialog], [role=menu], [role=listbox][data-open], [data-popup]';
const PRESSABLE = 'button, a[href], summary, input';

function belongsToTarget(event: KeyboardEvent): boolean {
  if (!(event.target instanceof Element)) return false;
  const presses = (event.key === 'Enter' || event.key === ' ') && !event.ctrlKey && !event.metaKey;
  return event.target.closest(presses ? `${TYPING}, ${POPUP}, ${PRESSABLE}` : `${TYPING}, ${POPUP}`) !== null;
}

/**
 * Binds keys, as tinykeys writes them (`a`, `$mod+k`, `Shift+?`, `g r`), on the window.
 * They are silent in a field, a menu or a dialog, unless `everywhere`.
 */
export function useHotkeys(
  bindings: Record<string, (event: KeyboardEvent) => void>,
  { enabled = true, everywhere = false } = {},
): void {
  const press = useEffectEvent((keys: string, event: KeyboardEvent) => {
    event.preventDefault();
    bindings[keys]?.(event);
  });
  const bound = Object.keys(bindings).join('\n');

  useEffect(() => {
    if (!enabled) return;
    const handlers = bound.split('\n').map((keys): [string, (event: KeyboardEvent) => void] => [
      keys,
      (event) => {
        press(keys, event);
      },
    ]);
    return tinykeys(window, Object.fromEntries(handlers), {
      ignore: (event) => event.isComposing || event.defaultPrevented || (!everywhere && belongsToTarget(event)),
    });
  }, [bound, enabled, everywhere]);
}

export function useDebounced<Value>(value: Value, delayMs = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, delayMs, value);
    return () => {
      clearTimeout(timer);
    };
  }, [value, delayMs]);
  return settled;
}

export function useNow(everyMs = 30_000): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => {
      setNow(Date.now());
    }, everyMs);
    return () => {
      clearInterval(timer);
    };
  }, [everyMs]);
  return now;
}

/** Gives a ref, and the width of the element that takes it. */
export function useWidth(): [(element: Element | null) => void, number] {
  const [element, setElement] = useState<Element | null>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(() => {
      setWidth(element.clientWidth);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
    };
  }, [element]);
  return [setElement, width];
}
