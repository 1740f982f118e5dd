import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { Badge, Loaded, navigate, PageBody, PageHeader, useQuery } from '../../ui/index.ts';
import { useInSample } from './sample.tsx';
import { SETTINGS_SECTIONS } from './sections.ts';
import styles from './settings.module.css';

export function SettingsView(): ReactNode {
  const { section } = useParams<{ section?: string }>();
  const settings = useQuery('settings.get', {});
  const inSample = useInSample();
  const shown = SETTINGS_SECTIONS.find(({ id }) => id === section) ?? SETTINGS_SECTIONS[0];
  return (
    <>
      <PageHeader title="Settings">
        {inSample && <Badge>The sample’s own, but for the key, downloads and connections</Badge>}
      </PageHeader>
      <div className={styles.panes}>
        <nav aria-label="Settings" className={styles.sections}>
          {SETTINGS_SECTIONS.map(({ id, name, icon: Icon }) => (
            <button
              key={id}
              type="button"
              aria-current={id === shown.id ? 'page' : undefined}
              onClick={() => navigate(`/settings/${id}`)}
            >
              <Icon aria-hidden />
              {name}
            </button>
          ))}
        </nav>
        <PageBody narrow key={shown.id}>
          <Loaded query={settings}>{(loaded) => <shown.panel settings={loaded} />}</Loaded>
        </PageBody>
      </div>
    </>
  );
}
