import { FileX, FolderSync } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WatchedImport } from '#shared/api/imports.ts';
import {
  Button,
  Callout,
  Card,
  confirm,
  formatCount,
  Loaded,
  navigate,
  RelativeTime,
  Section,
  toast,
  useAction,
  useQuery,
} from '../../ui/index.ts';
import { useImporter } from './flow.ts';
import styles from './imports.module.css';

const DELETED_SHOWN = 8;

export function UsualFolders(): ReactNode {
  const importer = useImporter();
  const found = useQuery('imports.usualFolders', {});
  const watched = useQuery('imports.watched', {}).data?.watched.flatMap(({ paths }) => paths);
  return (
    <Card className={styles.step}>
      <div className={styles.row}>
        <h2>On this machine</h2>
        <Button className={styles.end} onClick={() => navigate('/import')}>
          Choose something else
        </Button>
      </div>
      <Loaded query={found}>
        {({ folders }) =>
          folders.length === 0 ? (
            <p className={styles.faint}>
              Claude Code, Codex, Gemini CLI, Cursor and LM Studio have nothing in their usual folders.
            </p>
          ) : (
            <ul>
              {folders.map(({ app, path }) => (
                <li key={path} className={styles.past}>
                  <div className={styles.about}>
                    <strong>{app}</strong>
                    <span className={styles.faint}>{path}</span>
                  </div>
                  {watched?.includes(path) ? (
                    <span className={styles.faint}>Watched</span>
                  ) : (
                    <Button aria-label={`Preview ${app}`} onClick={() => importer.preview([path], true)}>
                      Preview
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function DeletedFiles({ id, deleted }: WatchedImport): ReactNode {
  const settle = useAction('imports.settleDeleted');

  async function remove(files: typeof deleted): Promise<void> {
    const sure = await confirm({
      title: `Remove what came from ${files.length === 1 ? (files[0]?.name ?? '') : formatCount(files.length, 'file')}?`,
      body: 'It will no longer be recalled, and memories that rest on it alone are pruned.',
      action: 'Remove',
      danger: true,
    });
    const only = files.length === 1 ? files.map(({ file }) => file) : undefined;
    const result = sure ? await settle.run({ id, files: only, decision: 'remove' }) : undefined;
    if (result) toast(`Removed, with ${formatCount(result.memories, 'memory', 'memories')}`);
  }

  return (
    <div className={`${styles.step} ${styles.deleted}`}>
      <Callout
        icon={FileX}
        actions={
          <div className={styles.row}>
            <Button onClick={() => void settle.run({ id, decision: 'keep' })}>Keep</Button>
            <Button busy={settle.pending} onClick={() => void remove(deleted)}>
              Remove
            </Button>
          </div>
        }
      >
        {deleted.length === 1
          ? `${deleted[0]?.name ?? ''} was deleted. Should what came from it go too?`
          : `${formatCount(deleted.length, 'file')} were deleted. Should what came from them go too?`}
      </Callout>
      {deleted.length > 1 && (
        <ul>
          {deleted.slice(0, DELETED_SHOWN).map(({ file, name }) => (
            <li key={file} className={styles.row}>
              <span className="truncate">{name}</span>
              <Button
                variant="ghost"
                className={styles.end}
                aria-label={`Keep ${name}`}
                onClick={() => void settle.run({ id, files: [file], decision: 'keep' })}
              >
                Keep
              </Button>
              <Button variant="ghost" aria-label={`Remove ${name}`} onClick={() => void remove([{ file, name }])}>
                Remove
              </Button>
            </li>
          ))}
          {deleted.length > DELETED_SHOWN && (
            <li className={styles.faint}>and {formatCount(deleted.length - DELETED_SHOWN, 'other')}</li>
          )}
        </ul>
      )}
    </div>
  );
}

export function WatchedFolders(): ReactNode {
  const watched = useQuery('imports.watched', {}).data?.watched ?? [];
  const unwatch = useAction('imports.unwatch');
  if (watched.length === 0) return null;
  return (
    <Section title="Watched folders" hint="New and changed files come in by themselves while Reverie runs.">
      <ul>
        {watched.map((folder) => (
          <li key={folder.id} className={styles.past}>
            <div className={styles.about}>
              <div className={styles.row}>
                <FolderSync aria-hidden />
                <strong className="truncate">{folder.name}</strong>
              </div>
              <p className={styles.faint}>
                {folder.paths.join(' · ')} ·{' '}
                {folder.syncedAt === null ? (
                  'not read yet'
                ) : (
                  <>
                    read <RelativeTime at={folder.syncedAt} />
                  </>
                )}
              </p>
              {folder.failure && <p className={styles.faint}>{folder.failure.message}</p>}
            </div>
            <Button variant="ghost" onClick={() => void unwatch.run({ id: folder.id })}>
              Stop watching
            </Button>
            {folder.deleted.length > 0 && <DeletedFiles {...folder} />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
