import type { ReactNode } from 'react';

/** A crescent, and the star that stands for core memory. */
export function Logo({ size = 18 }: { size?: number }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 24 24" width={size} height={size}>
      <path d="M10.4 2.2a10 10 0 1 0 11.4 11.4A8.2 8.2 0 0 1 10.4 2.2" fill="var(--accent)" />
      <path d="M17.5 2q.7 3.8 4.5 4.5-3.8.7-4.5 4.5-.7-3.8-4.5-4.5 3.8-.7 4.5-4.5" fill="var(--starlight)" />
    </svg>
  );
}
