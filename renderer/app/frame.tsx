import { Unplug } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { InspectorPanel } from '../features/memory/index.ts';
import { SampleBanner } from '../features/settings/index.ts';
import { Callout, closeInspector, useHotkeys, useInspectedId, usePlatform } from '../ui/index.ts';
import { Boundary } from './boundary.tsx';
import styles from './frame.module.css';
import { Sidebar } from './sidebar.tsx';
import { VIEWS } from './views.ts';

/** As in frame.module.css. */
const INSPECTOR_COVERS_VIEW = '(width < 1240px)';

function ConnectionBanner(): ReactNode {
  const platform = usePlatform();
  const [connected, setConnected] = useState(true);
  useEffect(() => platform.onConnection(setConnected), [platform]);
  if (connected) return null;
  return (
    <Callout tone="danger" icon={Unplug}>
      Reverie’s engine is out of reach. What you have typed is kept, and this window carries on when it is back.
    </Callout>
  );
}

function Inspector({ id }: { id: string }): ReactNode {
  const [path] = useLocation();
  const [openedAt] = useState(path);
  useHotkeys({ Escape: closeInspector });
  useEffect(() => {
    if (path !== openedAt && matchMedia(INSPECTOR_COVERS_VIEW).matches) closeInspector();
  }, [path, openedAt]);
  return (
    <aside aria-label="Inspector" className={styles.inspector}>
      <Boundary>
        <InspectorPanel id={id} onClose={closeInspector} />
      </Boundary>
    </aside>
  );
}

export function Frame(): ReactNode {
  const inspectedId = useInspectedId();
  return (
    <div className={styles.frame}>
      <Sidebar />
      <div className={styles.stage}>
        <ConnectionBanner />
        <div className={styles.panes}>
          <main className={styles.main}>
            <SampleBanner />
            <Switch>
              {VIEWS.map(({ path, params, component: View }) => (
                <Route key={path} path={path + params}>
                  <Boundary key={path}>
                    <View />
                  </Boundary>
                </Route>
              ))}
              <Redirect to="/chat" replace />
            </Switch>
          </main>
          {inspectedId !== null && <Inspector key={inspectedId} id={inspectedId} />}
        </div>
      </div>
    </div>
  );
}
