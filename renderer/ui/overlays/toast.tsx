import { Toast } from '@base-ui/react/toast';
import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toFailure } from '#shared/errors.ts';
import styles from './toast.module.css';

const SHOWN_MS = { plain: 5000, lingering: 10_000 };

const manager = Toast.createToastManager();

interface ToastOptions {
  body?: string;
  undo?: () => unknown;
  action?: { label: string; run: () => unknown };
  /** A toast replaces the one that has the same id. */
  id?: string;
}

export function toast(
  title: string,
  { body, undo, action = undo && { label: 'Undo', run: undo }, id }: ToastOptions = {},
): void {
  const shownId = manager.add({
    id,
    title,
    description: body,
    timeout: action ? SHOWN_MS.lingering : SHOWN_MS.plain,
    actionProps: action && {
      children: action.label,
      onClick: ({ detail }) => {
        // The next toast may have moved under the pointer.
        if (detail > 1) return;
        manager.close(shownId);
        action.run();
      },
    },
  });
}

export function toastError(error: unknown): void {
  const { code, message } = toFailure(error);
  if (code !== 'cancelled') manager.add({ id: message, title: message, type: 'error', timeout: SHOWN_MS.lingering });
}

/** Any of them may quote what has just been forgotten, or offer to undo it. */
export function closeToasts(): void {
  manager.close();
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} className={styles.toast}>
      <div className={styles.text}>
        <Toast.Title render={<p />}>
          {item.type === 'error' && <CircleAlert aria-hidden className={styles.error} />}
          {item.title}
        </Toast.Title>
        <Toast.Description className={styles.body} />
        <Toast.Action className={styles.action} />
      </div>
      <Toast.Close aria-label="Dismiss" aria-hidden={false} className={styles.close}>
        <X aria-hidden />
      </Toast.Close>
    </Toast.Root>
  ));
}

export function ToastProvider({ children }: { children: ReactNode }): ReactNode {
  return <Toast.Provider toastManager={manager}>{children}</Toast.Provider>;
}

/** They take room of their own in a column, so that they cover nothing. */
export function Toasts(): ReactNode {
  return (
    <Toast.Viewport className={styles.viewport}>
      <ToastList />
    </Toast.Viewport>
  );
}
