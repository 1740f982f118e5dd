import { Download, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { Passage } from '#shared/api/attachments.ts';
import type { Client } from '#shared/api/index.ts';
import type { Attachment } from '#shared/attachment.ts';
import {
  Button,
  conversationPath,
  Dialog,
  Loaded,
  navigate,
  saveFile,
  Segmented,
  toastError,
  useClient,
  useQuery,
} from '../../../ui/index.ts';
import { ForgetDialog } from '../../forget/index.ts';
import styles from './attachments.module.css';
import { describeFile } from './file-card.tsx';
import { PdfPages } from './pdf-pages.tsx';

interface Viewed {
  file: Attachment;
  /** The passage that a citation led to. */
  citedId?: string;
}

const useViewed = create<Viewed | null>(() => null);

export function viewFile(file: Attachment, citedId?: string): void {
  useViewed.setState({ file, citedId }, true);
}

function close(): void {
  useViewed.setState(null, true);
}

async function save(client: Client, { id, name, kind, mediaType }: Attachment): Promise<void> {
  const { base64 } = await client.call('attachments.bytes', { id });
  // An image is kept as it was sent, which may be in another format than it came in.
  const download = kind === 'image' ? name.replace(/(\.\w+)?$/, mediaType === 'image/png' ? '.png' : '.jpg') : name;
  saveFile(download, new Blob([Uint8Array.fromBase64(base64)]));
}

function Picture({ file: { id, name, mediaType } }: Viewed): ReactNode {
  return (
    <Loaded query={useQuery('attachments.bytes', { id })}>
      {({ base64 }) => <img className={styles.picture} src={`data:${mediaType};base64,${base64}`} alt={name} />}
    </Loaded>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'start' });
}

function Stretch({
  passage,
  opensPage,
  isCited,
}: {
  passage: Passage;
  opensPage: boolean;
  isCited: boolean;
}): ReactNode {
  return (
    <section ref={isCited ? bringIntoView : undefined} aria-current={isCited || undefined}>
      {opensPage && <h3>Page {passage.page}</h3>}
      <p>{passage.text}</p>
    </section>
  );
}

function Text({ file: { id, name, kind }, citedId }: Viewed): ReactNode {
  return (
    <Loaded query={useQuery('attachments.passages', { id })}>
      {(passages) => (
        <div role="document" aria-label={`Text of ${name}`} tabIndex={0} className={styles.text} data-kind={kind}>
          {passages.map((passage, index) => (
            <Stretch
              key={passage.id}
              passage={passage}
              opensPage={passage.page !== null && passage.page !== passages[index - 1]?.page}
              isCited={passage.id === citedId}
            />
          ))}
        </div>
      )}
    </Loaded>
  );
}

function Pages({ file: { id, name } }: Viewed): ReactNode {
  return (
    <Loaded query={useQuery('attachments.bytes', { id })}>
      {({ base64 }) => <PdfPages name={name} base64={base64} />}
    </Loaded>
  );
}

const CONTENTS = { picture: Picture, pages: Pages, text: Text } as const;
type Showing = keyof typeof CONTENTS;

function firstShown({ file: { kind, hasText }, citedId }: Viewed): Showing {
  if (kind === 'image') return 'picture';
  return kind === 'pdf' && (citedId === undefined || !hasText) ? 'pages' : 'text';
}

function Viewer(viewed: Viewed): ReactNode {
  const { file } = viewed;
  const client = useClient();
  const [forgetting, setForgetting] = useState(false);
  const [showing, setShowing] = useState(firstShown(viewed));
  const Contents = CONTENTS[showing];
  if (forgetting) return <ForgetDialog target={{ kind: 'block', id: file.id }} onClose={close} />;
  return (
    <Dialog
      wide
      title={file.name}
      description={describeFile(file)}
      onClose={close}
      actions={
        <>
          <Button variant="ghost" icon={Trash2} className={styles.apart} onClick={() => setForgetting(true)}>
            Forget…
          </Button>
          {file.kind === 'pdf' && file.hasText && (
            <Segmented<Showing>
              label="Show"
              value={showing}
              onChange={setShowing}
              options={[
                { value: 'pages', label: 'Pages' },
                { value: 'text', label: 'Text' },
              ]}
            />
          )}
          <Button icon={Download} onClick={() => void save(client, file).catch(toastError)}>
            Save
          </Button>
          <Button autoFocus onClick={close}>
            Close
          </Button>
        </>
      }
    >
      <Contents {...viewed} />
    </Dialog>
  );
}

/** Shows the file that is being viewed. A conversation that is opened at a passage goes to its message, and opens its file. */
export function FileViewer({ threadId, openedAt }: { threadId: string; openedAt: string | undefined }): ReactNode {
  const viewed = useViewed();
  const holder = useQuery('attachments.holding', { blockId: openedAt ?? '' }, { enabled: openedAt !== undefined }).data;
  useEffect(() => {
    if (!holder) return;
    viewFile(holder, openedAt);
    navigate(conversationPath(threadId, holder.messageId), { replace: true });
  }, [holder, threadId, openedAt]);
  useEffect(() => close, []);
  return viewed && <Viewer key={viewed.file.id} {...viewed} />;
}
