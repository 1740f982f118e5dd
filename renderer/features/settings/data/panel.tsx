import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BackupReason, Kept } from '#shared/api/upkeep.ts';
import {
  Button,
  Callout,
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

const REASONS: Record<BackupReason, string> = {
  daily: 'Daily',
  'before-migration': 'Before an update',
  'before-restore': 'Before a restore',
  damaged: 'A damaged store, kept for salvage',
};

function Store({ storeFile, contents, size, loss }: Kept): ReactNode {
  const { reveal } = usePlatform();
  const backUp = useCopy('upkeep.backup');
  const exportAll = useCopy('upkeep.export');
  const [forgetting, setForgetting] = useState(false);
  return (
    <Section title="Your data" hint="All of it is in one file on this machine. There is no account and no telemetry.">
      {loss !== null && <Callout tone="danger">{loss}</Callout>}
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
        <Row
          title={`${formatBytes(size.storeBytes + size.backupBytes)} on disk`}
          hint={`The store takes ${formatBytes(size.storeBytes)}, and its backups ${formatBytes(size.backupBytes)}.`}
        />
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

function Backups({ settings, contents, backups, size }: PanelProps & Kept): ReactNode {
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
      {size.backupBytes > size.roomBytes && (
        <Callout tone="warning">
          The backups take more than twice the store. A store that was replaced or lost is never deleted for you: delete
          those that you do not need from the backups folder, beside the store.
        </Callout>
      )}
      <Rows>
        <TypedRow
          settings={settings}
          name="backupsKept"
          label="Daily backups to keep"
          hint="Fewer are kept if the backups would take more than twice the store."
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
