import { Ellipsis, Eraser, Eye, EyeOff, Merge, PenLine, Split, Waypoints } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Page } from '#shared/api/pages.ts';
import { IconButton, Menu, MenuItem, MenuSeparator, navigate, useHotkeys } from '../../ui/index.ts';
import { ForgetDialog } from '../forget/index.ts';
import { graphPath, useChanges } from '../memory/index.ts';
import { JoinDialog, RenameDialog, SplitDialog } from './dialogs.tsx';
import { namesOf } from './mentions.ts';

/** Hides a page, or shows a hidden one again. */
export function useHide({ id, name, hidden }: Page): () => void {
  const change = useChanges();
  return () =>
    void change(
      () => (hidden ? `${name} is shown again` : `${name} is hidden`),
      [(client) => client.call('pages.hide', { id, hidden: !hidden })],
    );
}

export function PageActions({ page }: { page: Page }): ReactNode {
  const [doing, setDoing] = useState<'rename' | 'join' | 'split' | { forget: string } | null>(null);
  const stop = (): void => setDoing(null);
  const hide = useHide(page);
  const showInGraph = (): void => navigate(graphPath('page', page.id));
  const divisible = page.lines.length + page.otherNames.length > 0;
  useHotkeys({
    g: showInGraph,
    r: () => setDoing('rename'),
    m: () => setDoing('join'),
    s: () => divisible && setDoing('split'),
    h: ({ repeat }) => repeat || hide(),
  });
  return (
    <>
      <IconButton icon={Waypoints} label="Show in the graph" keys="g" onClick={showInGraph} />
      <Menu trigger={<IconButton icon={Ellipsis} label="Change this page" />}>
        <MenuItem icon={PenLine} keys="r" onSelect={() => setDoing('rename')}>
          Rename…
        </MenuItem>
        <MenuItem icon={Merge} keys="m" onSelect={() => setDoing('join')}>
          Join with another…
        </MenuItem>
        <MenuItem icon={Split} keys="s" disabled={!divisible} onSelect={() => setDoing('split')}>
          Split…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={page.hidden ? Eye : EyeOff} keys="h" onSelect={hide}>
          {page.hidden ? 'Show it again' : 'Hide'}
        </MenuItem>
        {/* Forgetting goes by words, so a full name does not take the first name with it. */}
        {namesOf(page).map((name, _, { length }) => (
          <MenuItem key={name} icon={Eraser} danger onSelect={() => setDoing({ forget: name })}>
            Forget {length > 1 ? `“${name}”` : 'this name'}…
          </MenuItem>
        ))}
      </Menu>
      {doing === 'rename' && <RenameDialog page={page} onClose={stop} />}
      {doing === 'join' && <JoinDialog page={page} onClose={stop} />}
      {doing === 'split' && <SplitDialog page={page} onClose={stop} />}
      {typeof doing === 'object' && doing && (
        <ForgetDialog target={{ kind: 'phrase', text: doing.forget }} onClose={stop} />
      )}
    </>
  );
}
