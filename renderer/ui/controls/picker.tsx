import { Combobox } from '@base-ui/react/combobox';
import { clsx } from 'clsx';
import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import popup from '../overlays/popup.module.css';
import choice from './choice.module.css';
import type { Option } from './choice.tsx';
import styles from './picker.module.css';

export interface OptionGroup {
  /** Empty for options that stand under no heading. */
  title: string;
  options: readonly Option<string>[];
}

interface PickerProps {
  /** For screen readers. */
  label: string;
  value: string | null;
  /** What the closed picker says. */
  shown: ReactNode;
  /** Asked again at each key, so the caller decides what matches. */
  search: (query: string) => OptionGroup[];
  onChange: (value: string) => void;
  onOpen?: () => void;
  /** Under the list. */
  note?: ReactNode;
  quiet?: boolean;
  icon?: LucideIcon;
  className?: string;
}

function Group({ title, options }: OptionGroup): ReactNode {
  return (
    <Combobox.Group>
      {title && <Combobox.GroupLabel className={styles.heading}>{title}</Combobox.GroupLabel>}
      {options.map((option) => (
        <Combobox.Item key={option.value} value={option.value} className={popup.item}>
          {option.icon && <option.icon aria-hidden />}
          <span className={popup.text}>
            <span>{option.label}</span> {option.hint && <small>{option.hint}</small>}
          </span>
          <Combobox.ItemIndicator render={<Check />}>{null}</Combobox.ItemIndicator>
        </Combobox.Item>
      ))}
    </Combobox.Group>
  );
}

/** A `Select` for a list that may be too long to read: it is grouped, and has a search field. */
export function Picker({
  label,
  value,
  shown,
  search,
  onChange,
  onOpen,
  note,
  quiet,
  icon: Icon,
  className,
}: PickerProps): ReactNode {
  const [query, setQuery] = useState('');
  const groups = search(query.trim()).filter(({ options }) => options.length > 0);
  return (
    <Combobox.Root
      autoHighlight
      filter={null}
      items={groups.flatMap(({ options }) => options.map((option) => option.value))}
      value={value}
      inputValue={query}
      onInputValueChange={setQuery}
      onOpenChange={(open) => {
        if (!open) return;
        setQuery('');
        onOpen?.();
      }}
      onValueChange={(next) => {
        if (next !== null) onChange(next);
      }}
    >
      <Combobox.Trigger
        aria-label={label}
        className={clsx(choice.select, styles.trigger, quiet && choice.quiet, className)}
      >
        {Icon && <Icon aria-hidden />}
        <span className="truncate">{shown}</span>
        <ChevronDown size={13} aria-hidden />
      </Combobox.Trigger>
      <Combobox.Portal>
        <Combobox.Positioner sideOffset={4} align="start" className={popup.positioner}>
          <Combobox.Popup data-popup aria-label={label} className={clsx(popup.popup, styles.popup)}>
            <Combobox.Input aria-label="Search" placeholder="Search" spellCheck={false} className={styles.search} />
            <Combobox.List aria-label={label} className={styles.list}>
              {groups.map((group) => (
                <Group key={group.title} {...group} />
              ))}
            </Combobox.List>
            {groups.length === 0 && <p className={styles.note}>Nothing matches.</p>}
            {note && <div className={styles.note}>{note}</div>}
          </Combobox.Popup>
        </Combobox.Positioner>
      </Combobox.Portal>
    </Combobox.Root>
  );
}
