import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';
import type { MessagePage } from '#shared/api/chat.ts';
import type { MessageWindow } from './message-window.ts';

const AT_END_PX = 24;
/** The window is centred again once fewer messages than this lie beyond the screen, so that more come before they are needed. */
const SLIDE_WITHIN = 26;
const IN_SIGHT_MARGIN_PX = 48;

interface Scrolling {
  scroller: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
  /** Whether the newest message is out of sight. */
  away: boolean;
  /** Stops following the end. */
  hold: () => void;
  /** Scrolls to something, unless it is well in sight. */
  reveal: (target: Range | Element) => void;
}

function distanceToEnd({ scrollTop, scrollHeight, clientHeight }: Element): number {
  return scrollHeight - clientHeight - scrollTop;
}

/** The indexes of the first and the last message on screen. */
function inSight(scroller: HTMLElement): [first: number, last: number] {
  const { scrollTop, clientHeight } = scroller;
  const drawn = [...scroller.querySelectorAll<HTMLElement>(':scope > * > article')];
  const indexAt = (y: number): number =>
    Math.max(
      0,
      drawn.findLastIndex(({ offsetTop }) => offsetTop <= y),
    );
  return [indexAt(scrollTop), indexAt(scrollTop + clientHeight)];
}

/** Follows the end until the user scrolls away, shows a highlighted message, and slides the window near its edges. */
export function useScrolling(page: MessagePage, messages: MessageWindow, highlightedId?: string): Scrolling {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(highlightedId === undefined);
  const lastTop = useRef(0);
  const [scrolledUp, setScrolledUp] = useState(false);
  const highlightedIsHere = page.messages.some(({ id }) => id === highlightedId);
  const shownId = useRef<string>(undefined);
  const metRequests = useRef(0);
  const isDrawn = !messages.query.isPlaceholderData && messages.query.data === page;

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      if (following.current) element.scrollTop = element.scrollHeight;
      else setScrolledUp(distanceToEnd(element) >= AT_END_PX);
    });
    for (const resizing of [element, ...element.children]) observer.observe(resizing);
    // What the user unfolds is read from its top, so the end is followed again only if it is still in sight.
    const onUnfold = ({ target }: Event): void => {
      const folded = target instanceof Element && target.closest('details:not([open]) > summary');
      if (!folded || !following.current) return;
      following.current = false;
      requestAnimationFrame(() => {
        following.current = distanceToEnd(element) < AT_END_PX;
        setScrolledUp(!following.current);
      });
    };
    element.addEventListener('click', onUnfold);
    return () => {
      observer.disconnect();
      element.removeEventListener('click', onUnfold);
    };
  }, []);

  useLayoutEffect(() => {
    // Not before the newest messages are drawn: the scrolling that they cause would pass for the user's.
    if (!isDrawn || metRequests.current === messages.newestRequests) return;
    metRequests.current = messages.newestRequests;
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [messages.newestRequests, isDrawn]);

  useLayoutEffect(() => {
    if (highlightedId === undefined) shownId.current = undefined;
    if (!highlightedIsHere || shownId.current === highlightedId) return;
    shownId.current = highlightedId;
    following.current = false;
    scroller.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'center' });
  }, [highlightedId, highlightedIsHere]);

  function onScroll(): void {
    const element = scroller.current;
    if (!element) return;
    const { scrollTop } = element;
    const below = distanceToEnd(element);
    const upwards = scrollTop < lastTop.current;
    lastTop.current = scrollTop;
    if (below < AT_END_PX) following.current ||= !page.hasLater;
    else if (upwards) following.current = false;
    const isUp = !following.current && below >= AT_END_PX;
    // Even setting the same state would start the drawing of new messages again, in every frame of a scroll.
    if (isUp !== scrolledUp) setScrolledUp(isUp);

    // The browser keeps what is on screen in place as messages arrive above it, but not at the very top.
    if (scrollTop === 0 && page.hasEarlier) element.scrollTop = 1;
    if (!isDrawn) return;
    const [first, last] = inSight(element);
    const nearTop = page.hasEarlier && first < SLIDE_WITHIN;
    const nearEnd = page.hasLater && last >= page.messages.length - SLIDE_WITHIN;
    const middle = page.messages[Math.floor((first + last) / 2)];
    if (middle && (nearTop || nearEnd) && !following.current) messages.slideTo(middle.id);
  }

  const hold = useCallback(() => {
    following.current = false;
  }, []);

  function reveal(target: Range | Element): void {
    if (!scroller.current) return;
    hold();
    const [{ top, bottom }, view] = [target.getBoundingClientRect(), scroller.current.getBoundingClientRect()];
    if (top < view.top + IN_SIGHT_MARGIN_PX || bottom > view.bottom - IN_SIGHT_MARGIN_PX)
      scroller.current.scrollBy({ top: top - view.top - view.height / 2 });
  }

  return { scroller, onScroll, hold, reveal, away: scrolledUp || page.hasLater };
}
