import { Download, File, FileImage, FileText, FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ScratchFile } from '#shared/api/threads.ts';
import {
  Button,
  CopyButton,
  Dialog,
  formatBytes,
  IconButton,
  Loaded,
  saveFile,
  toastError,
  useClient,
  usePlatform,
  useQuery,
} from '../../ui/index.ts';
import styles from './files.module.css';

const PICTURE = /\.(png|jpe?g|gif|webp)$/i;
const NOT_TEXT = /\.(bin|gz|mp3|pdf|wav)$/i;
/** A longer text would take seconds to lay out. */
const SHOWN_CHARS = 100_000;

interface FileProps {
  threadId: string;
  file: ScratchFile;
}

/** A browser downloads it, and the desktop window asks where to. */
function useSave({ threadId, file: { name } }: FileProps): () => void {
  const client = useClient();
  async function save(): Promise<void> {
    const { base64 } = await client.call('threads.download', { id: threadId, name });
    // Of no type that could be shown as a page of ours.
    saveFile(name, new Blob([Uint8Array.fromBase64(base64)], { type: 'application/octet-stream' }));
  }
  return () => void save().catch(toastError);
}

function Picture({ threadId, file: { name } }: FileProps): ReactNode {
  return (
    <Loaded query={useQuery('threads.download', { id: threadId, name })}>
      {({ base64 }) => <img className={styles.picture} alt={name} src={`data:image/png;base64,${base64}`} />}
    </Loaded>
  );
}

function FileDialog({ onClose, ...props }: FileProps & { onClose: () => void }): ReactNode {
  const { name, path, bytes } = props.file;
  const isText = !PICTURE.test(name) && !NOT_TEXT.test(name) && bytes <= 2 * 2 ** 20;
  const content = useQuery('threads.readFile', { id: props.threadId, name }, { enabled: isText });
  const { reveal } = usePlatform();
  const save = useSave(props);
  return (
    <Dialog
      wide
      title={name}
      description={!isText && !PICTURE.test(name) && 'This cannot be shown here. Save it to open it.'}
      onClose={onClose}
      actions={
        <>
          {isText && <CopyButton text={content.data?.text ?? ''} />}
          {reveal && (
            <Button icon={FolderOpen} onClick={() => void reveal(path).catch(toastError)}>
              Show in folder
            </Button>
          )}
          <Button icon={Download} onClick={save}>
            Save
          </Button>
          <Button onClick={onClose}>Close</Button>
        </>
      }
    >
      {PICTURE.test(name) && <Picture {...props} />}
      {isText && (
        <Loaded query={content}>
          {({ text }) => (
            <pre tabIndex={0} className={styles.text}>
              {text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}\n… Save it to see the rest.` : text}
            </pre>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function FileCard(props: FileProps): ReactNode {
  const { name, bytes } = props.file;
  const [open, setOpen] = useState(false);
  const save = useSave(props);
  const Icon = PICTURE.test(name) ? FileImage : NOT_TEXT.test(name) ? File : FileText;
  return (
    <li className={styles.file}>
      <button type="button" onClick={() => setOpen(true)}>
        <Icon aria-hidden />
        <span className="truncate">{name}</span>
        <small>{formatBytes(bytes)}</small>
      </button>
      <IconButton size="sm" icon={Download} label="Save" aria-label={`Save ${name}`} onClick={save} />
      {open && <FileDialog {...props} onClose={() => setOpen(false)} />}
    </li>
  );
}

/** What is in a thread's scratch folder now, or only the files `named`. One that was forgotten is simply not there. */
export function ThreadFiles({ threadId, named }: { threadId: string; named?: readonly string[] }): ReactNode {
  const all = useQuery('threads.show', { id: threadId }).data?.files ?? [];
  const files = all.filter(({ name }) => named?.includes(name) ?? true);
  if (files.length === 0) return null;
  return (
    <ul aria-label="Files" className={styles.files}>
      {files.map((file) => (
        <FileCard key={file.name} threadId={threadId} file={file} />
      ))}
    </ul>
  );
}
