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
      onClick: () => {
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

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} className={styles.toast}>
      {item.type === 'error' && <CircleAlert aria-hidden className={styles.error} />}
      <div className={styles.text}>
        <Toast.Title render={<p />} />
        <Toast.Description className={styles.body} />
      </div>
      <Toast.Action className={styles.action} />
      <Toast.Close aria-label="Dismiss" aria-hidden={false} className={styles.close}>
        <X aria-hidden />
      </Toast.Close>
    </Toast.Root>
  ));
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className={styles.viewport}>
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
