import { Radio } from '@base-ui/react/radio';
import { RadioGroup } from '@base-ui/react/radio-group';
import { Select as BaseSelect } from '@base-ui/react/select';
import { Tabs as BaseTabs } from '@base-ui/react/tabs';
import { clsx } from 'clsx';
import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import popup from '../overlays/popup.module.css';
import styles from './choice.module.css';

export interface Option<Value> {
  value: Value;
  label: ReactNode;
  hint?: string;
  icon?: LucideIcon;
}

interface ChoiceProps<Value> {
  /** For screen readers. */
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
  className?: string;
}

interface SelectProps<Value> extends ChoiceProps<Value> {
  /** Without a border, for a toolbar. */
  quiet?: boolean;
  icon?: LucideIcon;
  disabled?: boolean;
}

export function Select<Value extends string | number>({
  label,
  value,
  options,
  onChange,
  quiet = false,
  icon: Icon,
  disabled,
  className,
}: SelectProps<Value>): ReactNode {
  const [open, setOpen] = useState(false);

  // As in a native select, Tab closes the list. It then needs no focus guards, which are hidden tab stops.
  function closeOnTab(event: KeyboardEvent): void {
    if (event.key !== 'Tab') return;
    event.preventDefault();
    setOpen(false);
  }

  return (
    <BaseSelect.Root
      open={open}
      onOpenChange={setOpen}
      value={value}
      disabled={disabled}
      onValueChange={(next) => {
        if (next !== null) onChange(next);
      }}
    >
      <BaseSelect.Trigger aria-label={label} className={clsx(styles.select, quiet && styles.quiet, className)}>
        {Icon && <Icon aria-hidden />}
        <span className="truncate">{options.find((option) => option.value === value)?.label ?? value}</span>
        <ChevronDown size={13} aria-hidden />
      </BaseSelect.Trigger>
      <BaseSelect.Portal>
        <BaseSelect.Positioner
          sideOffset={4}
          align="start"
          alignItemWithTrigger={false}
          className={clsx(popup.positioner, styles.list)}
        >
          <BaseSelect.Popup data-popup aria-label={label} className={popup.popup} onKeyDown={closeOnTab}>
            {options.map((option) => (
              <BaseSelect.Item key={option.value} value={option.value} className={popup.item}>
                {option.icon && <option.icon aria-hidden />}
                <span className={popup.text}>
                  <BaseSelect.ItemText>{option.label}</BaseSelect.ItemText>
                  {option.hint && <small>{option.hint}</small>}
                </span>
                <BaseSelect.ItemIndicator render={<Check />}>{null}</BaseSelect.ItemIndicator>
              </BaseSelect.Item>
            ))}
          </BaseSelect.Popup>
        </BaseSelect.Positioner>
      </BaseSelect.Portal>
    </BaseSelect.Root>
  );
}

export function Segmented<Value extends string | number>({
  label,
  value,
  options,
  onChange,
  className,
}: ChoiceProps<Value>): ReactNode {
  return (
    <RadioGroup
      aria-label={label}
      value={value}
      onValueChange={(next) => {
        onChange(next);
      }}
      className={clsx(styles.segmented, className)}
    >
      {options.map((option) => (
        <Radio.Root
          key={option.value}
          value={option.value}
          title={option.hint}
          aria-labelledby=""
          className={styles.segment}
        >
          {option.icon && <option.icon aria-hidden />}
          {option.label}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}

/** Only the strip: the caller shows what belongs to the chosen tab. */
export function Tabs<Value extends string>({
  label,
  value,
  options,
  onChange,
  className,
}: ChoiceProps<Value>): ReactNode {
  return (
    <BaseTabs.Root
      value={value}
      onValueChange={(next: Value) => {
        onChange(next);
      }}
      className={className}
    >
      <BaseTabs.List aria-label={label} className={styles.tabs}>
        {options.map((option) => (
          <BaseTabs.Tab key={option.value} value={option.value} className={styles.tab}>
            {option.icon && <option.icon aria-hidden />}
            {option.label}
          </BaseTabs.Tab>
        ))}
      </BaseTabs.List>
    </BaseTabs.Root>
  );
}
