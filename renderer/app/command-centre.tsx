import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { compose, NEW_CONVERSATION_KEYS } from '../features/chat/index.ts';
import { ForgetDialog } from '../features/forget/index.ts';
import { IconButton, navigate, useHotkeys, usePlatform } from '../ui/index.ts';
import { useActions } from './palette/commands.ts';
import { Palette } from './palette/palette.tsx';
import { VIEWS } from './views.ts';

const PALETTE_KEYS = '$mod+k';

/** The palette's button, and all that gives orders to the whole window: shortcuts, and the shell's menu and tray. */
export function CommandCentre(): ReactNode {
  const platform = usePlatform();
  const [showing, setShowing] = useState<'palette' | 'forget' | null>(null);
  const actions = useActions({ forgetPhrase: () => setShowing('forget') });
  const close = (): void => setShowing(null);

  useHotkeys(
    {
      ...Object.fromEntries(VIEWS.map(({ keys, path }) => [keys, () => navigate(path)])),
      [NEW_CONVERSATION_KEYS]: () => compose('new'),
      '$mod+[': () => history.back(),
      '$mod+]': () => history.forward(),
      [PALETTE_KEYS]: () => setShowing('palette'),
    },
    { everywhere: true },
  );

  useEffect(
    () =>
      platform.onCommand((command) => {
        switch (command.type) {
          case 'navigate':
            navigate(command.path);
            break;
          case 'compose':
            compose('routed');
            break;
          case 'import':
            navigate('/import');
            break;
          case 'palette':
            setShowing('palette');
            break;
        }
      }),
    [platform],
  );

  return (
    <>
      <IconButton icon={Search} label="Search and commands" keys={PALETTE_KEYS} onClick={() => setShowing('palette')} />
      {showing === 'palette' && <Palette actions={actions} onClose={close} />}
      {showing === 'forget' && <ForgetDialog target={{ kind: 'phrase' }} onClose={close} />}
    </>
  );
}
