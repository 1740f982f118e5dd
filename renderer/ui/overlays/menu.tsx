import { Menu as BaseMenu } from '@base-ui/react/menu';
import { Popover as BasePopover } from '@base-ui/react/popover';
import { clsx } from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Kbd } from '../display/badge.tsx';
import styles from './popup.module.css';

interface PopupProps {
  trigger: ReactElement;
  align?: 'start' | 'center' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: PopupProps): ReactNode {
  return (
    <BaseMenu.Root>
      <BaseMenu.Trigger render={trigger} />
      <BaseMenu.Portal>
        <BaseMenu.Positioner sideOffset={4} align={align} className={styles.positioner}>
          <BaseMenu.Popup className={styles.popup}>{children}</BaseMenu.Popup>
        </BaseMenu.Positioner>
      </BaseMenu.Portal>
    </BaseMenu.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  keys?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Makes it a tick box, which leaves the menu open. */
  checked?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  keys,
  danger,
  disabled,
  checked,
  onSelect,
  children,
}: MenuItemProps): ReactNode {
  const shared = { disabled, onClick: onSelect, className: clsx(styles.item, danger && styles.danger) };
  const content = (
    <>
      {Icon && <Icon aria-hidden />}
      <span className={styles.text}>{children}</span>
      {keys && <Kbd keys={keys} decorative />}
      {checked && <Check aria-hidden />}
    </>
  );
  if (checked === undefined) return <BaseMenu.Item {...shared}>{content}</BaseMenu.Item>;
  return (
    <BaseMenu.CheckboxItem checked={checked} {...shared}>
      {content}
    </BaseMenu.CheckboxItem>
  );
}

export function MenuSeparator(): ReactNode {
  return <BaseMenu.Separator className={styles.separator} />;
}

export function Popover({ label, trigger, align = 'start', children }: PopupProps & { label: string }): ReactNode {
  return (
    <BasePopover.Root>
      <BasePopover.Trigger render={trigger} />
      <BasePopover.Portal>
        <BasePopover.Positioner sideOffset={6} align={align} className={styles.positioner}>
          <BasePopover.Popup aria-label={label} className={styles.card}>
            {children}
          </BasePopover.Popup>
        </BasePopover.Positioner>
      </BasePopover.Portal>
    </BasePopover.Root>
  );
}
