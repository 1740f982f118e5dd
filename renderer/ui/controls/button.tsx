import { clsx } from 'clsx';
import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { Kbd } from '../display/badge.tsx';
import { Spinner } from '../display/progress.tsx';
import { toastError } from '../overlays/toast.tsx';
import { Tooltip } from '../overlays/tooltip.tsx';
import styles from './button.module.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md' | 'lg';
  icon?: LucideIcon;
  /** A shortcut to show. Binding it is the caller's job. */
  keys?: string;
  /** It cannot be pressed, but keeps the focus. */
  busy?: boolean;
  /** A step, such as zooming: each click of a double click counts, and so does a key that is held. */
  repeats?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  keys,
  busy = false,
  repeats = false,
  onClick,
  onKeyDown,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], styles[size], className)}
      aria-disabled={busy || undefined}
      {...rest}
      onClick={(event) => {
        // The second click may land on whatever button has taken the place of the first.
        if (busy || (event.detail > 1 && !repeats)) event.preventDefault();
        else onClick?.(event);
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && event.repeat && !repeats) event.preventDefault();
        else onKeyDown?.(event);
      }}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
      {keys && <Kbd keys={keys} decorative />}
    </button>
  );
}

export function IconButton({
  label,
  keys,
  className,
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Tooltip label={label} keys={keys}>
      <Button variant="ghost" aria-label={label} className={clsx(styles.square, className)} {...rest} />
    </Tooltip>
  );
}

const COPIED_MS = 1500;

export function CopyButton({ text, label = 'Copy' }: { text: string | (() => string); label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
    setCopied(true);
    setTimeout(setCopied, COPIED_MS, false);
  }
  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? 'Copied' : label}
      onClick={() => void copy().catch(toastError)}
    />
  );
}
