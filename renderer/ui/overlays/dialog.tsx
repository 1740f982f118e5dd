import { Dialog as BaseDialog } from '@base-ui/react/dialog';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import styles from './dialog.module.css';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  /** Makes it a form: Enter in a field, or a button of type submit, calls this. */
  onSubmit?: () => void;
  actions?: ReactNode;
  wide?: boolean;
  /** Only the children are shown, edge to edge; the title is for screen readers. */
  bare?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  onClose,
  onSubmit,
  actions,
  wide,
  bare,
  children,
}: DialogProps): ReactNode {
  const Content = onSubmit ? 'form' : 'div';
  return (
    <BaseDialog.Root open onOpenChange={onClose}>
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className={styles.backdrop} />
        <BaseDialog.Popup className={clsx(styles.dialog, wide && styles.wide)}>
          <Content
            className={bare ? undefined : styles.content}
            onSubmit={(event) => {
              event.preventDefault();
              // React would carry the event through the portal to a form around the dialog.
              event.stopPropagation();
              onSubmit?.();
            }}
          >
            <div className={bare ? 'visually-hidden' : undefined}>
              <BaseDialog.Title className={styles.title}>{title}</BaseDialog.Title>
              {description && (
                <BaseDialog.Description className={styles.description}>{description}</BaseDialog.Description>
              )}
            </div>
            {children}
            {actions && <div className={styles.actions}>{actions}</div>}
          </Content>
        </BaseDialog.Popup>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}
