import { CalendarArrowUp, CalendarClock, CalendarDays, Sunrise, Timer } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Menu, MenuItem, MenuSeparator } from '../../ui/index.ts';
import type { ItemActions } from './use-items.ts';

const SNOOZES = [
  { label: 'For ten minutes', until: 'in 10 minutes', icon: Timer },
  { label: 'For an hour', until: 'in 1 hour', icon: Timer },
  { label: 'Until tomorrow', until: 'tomorrow', icon: Sunrise },
  { label: 'Until Monday', until: 'Monday', icon: CalendarDays },
  { label: 'For a week', until: 'in 7 days', icon: CalendarArrowUp },
];

export function SnoozeMenu({ trigger, actions }: { trigger: ReactElement; actions: ItemActions }): ReactNode {
  return (
    <Menu trigger={trigger}>
      {SNOOZES.map(({ label, until, icon }) => (
        <MenuItem key={until} icon={icon} onSelect={() => void actions.act('snooze', until)}>
          {label}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={CalendarClock} keys="s" onSelect={() => void actions.askForSnooze()}>
        Another time…
      </MenuItem>
    </Menu>
  );
}
