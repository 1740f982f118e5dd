import type { ReactNode } from 'react';
import { CLAUDE, splitRef } from '#shared/providers.ts';
import { Loaded, Section, useQuery } from '../../../ui/index.ts';
import { TypedRow } from '../controls/rows.tsx';
import { BrainChooser } from '../models/brain-chooser.tsx';
import { OfflineNotice } from '../models/offline.tsx';
import { ProviderList } from '../providers/list.tsx';
import { PrivateMemory, Roles } from '../providers/roles.tsx';
import type { PanelProps } from '../use-change.ts';

function ClaudeRow({ settings }: PanelProps): ReactNode {
  if (settings.baseUrl === null)
    return (
      <TypedRow
        settings={settings}
        name="workspaceId"
        label="Workspace"
        hint="Only for an Anthropic key that spans several."
      />
    );
  return (
    <TypedRow
      settings={settings}
      name="serverContextTokens"
      label="The server’s context window"
      hint="Prompts are kept within it. It may be left empty."
      unit="tokens"
    />
  );
}

function Models({ settings }: PanelProps): ReactNode {
  return (
    <Loaded query={useQuery('providers.list', {})}>
      {({ providers, roles }) => (
        <>
          {roles && (
            <Roles settings={settings} roles={roles}>
              {Object.values(roles).some(({ ref }) => splitRef(ref)?.provider === CLAUDE) && (
                <ClaudeRow settings={settings} />
              )}
            </Roles>
          )}
          <ProviderList settings={settings} providers={providers} />
          {roles && <PrivateMemory settings={settings} roles={roles} />}
        </>
      )}
    </Loaded>
  );
}

export function BrainPanel({ settings }: PanelProps): ReactNode {
  return (
    <Loaded query={useQuery('models.status', {})}>
      {(status) => (
        <>
          <Section title="Brain" hint="What answers, summarises and dreams. Your memory outlives any of them.">
            <OfflineNotice />
            <BrainChooser settings={settings} status={status} />
          </Section>
          <Models settings={settings} />
        </>
      )}
    </Loaded>
  );
}
