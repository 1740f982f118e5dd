import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Output } from '#shared/api/index.ts';
import type { BackupReason } from '#shared/api/upkeep.ts';
import {
  Button,
  CopyButton,
  formatBytes,
  formatDateTime,
  IconButton,
  Loaded,
  Section,
  toastError,
  usePlatform,
  useQuery,
} from '../../../ui/index.ts';
import { ForgetDialog } from '../../forget/index.ts';
import { Row, Rows, TypedRow } from '../controls/rows.tsx';
import type { PanelProps } from '../use-change.ts';
import { describeContents, useCopy, useRestore } from './copies.ts';
import { Doctor } from './doctor.tsx';

type Kept = Output<'upkeep.backups'>;

const REASONS: Record<BackupReason, string> = {
  daily: 'Daily',
  'before-migration': 'Before an update',
  'before-restore': 'Before a restore',
  damaged: 'A damaged store, kept for salvage',
};

function Store({ storeFile, contents }: Kept): ReactNode {
  const { reveal } = usePlatform();
  const backUp = useCopy('upkeep.backup');
  const exportAll = useCopy('upkeep.export');
  const [forgetting, setForgetting] = useState(false);
  return (
    <Section title="Your data" hint="All of it is in one file on this machine. There is no account and no telemetry.">
      <Rows>
        <Row
          title={describeContents(contents)}
          hint={
            <>
              Retired memories are counted too. <code>{storeFile}</code>
            </>
          }
        >
          <CopyButton text={storeFile} label="Copy the path" />
          {reveal && (
            <IconButton
              size="sm"
              icon={FolderOpen}
              label="Show the file"
              onClick={() => void reveal(storeFile).catch(toastError)}
            />
          )}
        </Row>
        <Row title="Take a copy" hint="A backup is the store itself. An export is JSON Lines.">
          <Button busy={backUp.pending} onClick={() => backUp.start()}>
            Back up…
          </Button>
          <Button busy={exportAll.pending} onClick={() => exportAll.start()}>
            Export…
          </Button>
        </Row>
        <Row title="Forget a word or phrase" hint="You see all that would go before anything does.">
          <Button onClick={() => setForgetting(true)}>Forget…</Button>
        </Row>
      </Rows>
      <Doctor />
      {forgetting && <ForgetDialog target={{ kind: 'phrase' }} onClose={() => setForgetting(false)} />}
    </Section>
  );
}

function Backups({ settings, contents, backups }: PanelProps & Kept): ReactNode {
  const restore = useRestore(contents);
  return (
    <Section
      title="Backups"
      actions={
        <Button busy={restore.pending} onClick={() => restore.start(null)}>
          Restore from a file…
        </Button>
      }
    >
      <Rows>
        <TypedRow
          settings={settings}
          name="backupsKept"
          label="Daily backups to keep"
          hint="Reverie makes them by itself."
          unit="backups"
        />
        {backups.map(({ file, at, reason, bytes }) => (
          <Row key={file} title={formatDateTime(at)} hint={`${REASONS[reason]} · ${formatBytes(bytes)}`}>
            {reason !== 'damaged' && (
              <Button size="sm" disabled={restore.pending} onClick={() => restore.start(file)}>
                Restore…
              </Button>
            )}
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

export function DataPanel({ settings }: PanelProps): ReactNode {
  return (
    <Loaded query={useQuery('upkeep.backups', {})}>
      {(kept) => (
        <>
          <Store {...kept} />
          <Backups settings={settings} {...kept} />
        </>
      )}
    </Loaded>
  );
}
