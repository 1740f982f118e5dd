import { type ReactNode, useLayoutEffect } from 'react';
import { Welcome } from '../features/settings/index.ts';
import { followTheme, Loaded, Questions, Toasts, useQuery } from '../ui/index.ts';
import { Boundary } from './boundary.tsx';
import { Frame } from './frame.tsx';
import styles from './frame.module.css';

export function App(): ReactNode {
  const settings = useQuery('settings.get', {});
  const theme = settings.data?.theme ?? 'system';
  useLayoutEffect(() => followTheme(theme), [theme]);

  return (
    <div className={styles.window}>
      <Boundary>
        <Loaded query={settings}>{({ welcomed }) => (welcomed ? <Frame /> : <Welcome />)}</Loaded>
      </Boundary>
      <Questions />
      <Toasts />
    </div>
  );
}
