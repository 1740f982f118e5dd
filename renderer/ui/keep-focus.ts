const REGION = 'main, aside, nav, section, article, li, form, [role]:not([role=presentation])';

function regionsAround(element: Element): HTMLElement[] {
  const region = element.parentElement?.closest<HTMLElement>(REGION);
  return region ? [region, ...regionsAround(region)] : [];
}

function focusRegion(region: HTMLElement): void {
  if (!region.hasAttribute('tabindex')) {
    region.tabIndex = -1;
    region.dataset.holdsFocus = '';
    region.addEventListener('blur', () => region.removeAttribute('tabindex'), { once: true });
  }
  region.focus({ preventScroll: true });
}

/**
 * A verdict often removes the button that gave it, and the browser then drops the focus at the top of the page.
 * This hands it to the nearest region that is left, so that Tab and a screen reader go on from there.
 */
export function keepFocus(): () => void {
  let held: { element: Element; regions: HTMLElement[] } | null = null;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  addEventListener(
    'pointerdown',
    ({ target }) => {
      if (!(target instanceof Node && held?.element.contains(target))) held = null;
    },
    options,
  );
  addEventListener(
    'focusin',
    ({ target }) => {
      if (target instanceof Element) held = { element: target, regions: regionsAround(target) };
    },
    options,
  );
  const observer = new MutationObserver(() => {
    if (!held || held.element.isConnected || document.activeElement !== document.body) return;
    const region = held.regions.find(({ isConnected }) => isConnected);
    held = null;
    if (region) focusRegion(region);
  });
  observer.observe(document.body, { childList: true, subtree: true });
  return () => {
    listening.abort();
    observer.disconnect();
  };
}
