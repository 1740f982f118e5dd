import type { ReactNode } from 'react';
import type { Today } from '#shared/api/today.ts';
import { DAY, factDay, instantOfDay } from '#shared/time.ts';
import { Button, LevelIcon, Menu, MenuItem, openInspector, toast, useAction } from '../../ui/index.ts';
import { type Here, nameOfDay } from './days.ts';
import { Row } from './row.tsx';

const EXTENSIONS = [
  { label: 'For another week', days: 7 },
  { label: 'For another month', days: 30 },
  { label: 'With no end', days: null },
];

export function LapsingRow({ memory, here }: { memory: Today['lapsing'][number]; here: Here }): ReactNode {
  const { id, level, tier, preview } = memory;
  const lastDay = factDay(memory.validUntil);
  const edit = useAction('memory.edit');
  const undo = useAction('proposals.undo');

  async function extend(days: number | null): Promise<void> {
    const day = days === null ? null : factDay(Date.parse(lastDay) + days * DAY);
    const changed = await edit.run({ id, validUntil: day === null ? null : instantOfDay(day, 'end') });
    if (changed) toast('Extended', { id: 'today', body: preview, undo: () => undo.run({ id: changed.verdictId }) });
  }

  return (
    <Row
      id={id}
      mark={<LevelIcon level={level} tier={tier} />}
      text={preview}
      notes={<span>Last day: {nameOfDay(lastDay, here)}</span>}
      aside={
        <>
          <Button size="sm" variant="ghost" onClick={() => openInspector(id)}>
            Inspect
          </Button>
          <Menu trigger={<Button size="sm">Extend</Button>}>
            {EXTENSIONS.map(({ label, days }) => (
              <MenuItem key={label} onSelect={() => void extend(days)}>
                {label}
              </MenuItem>
            ))}
          </Menu>
        </>
      }
    />
  );
}
