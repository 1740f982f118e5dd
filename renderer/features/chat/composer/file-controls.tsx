import { Paperclip, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { whyUnseen } from '#shared/attachment.ts';
import { IconButton, useClient } from '../../../ui/index.ts';
import { type ChatAbout, useChatModel } from '../../models/index.ts';
import { FileCard } from '../attachments/file-card.tsx';
import styles from './composer.module.css';
import { type DraftFile, removeFiles } from './files.ts';

/** Why the model that would answer could not see one of these files, or null. */
export function useUnseen(about: ChatAbout, files: readonly DraftFile[]): string | null {
  const chat = useChatModel(about);
  const held = files.flatMap((file) => file.held ?? []);
  return chat ? whyUnseen({ ...chat, model: chat.model?.name ?? null }, held) : null;
}

export function AttachButton({ onChosen }: { onChosen: (files: File[]) => void }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onChosen(Array.from(currentTarget.files ?? []));
          // Or choosing the same file again would be no change.
          currentTarget.value = '';
        }}
      />
    </>
  );
}

export function FileTray({ files, onRemoved }: { files: readonly DraftFile[]; onRemoved: () => void }): ReactNode {
  const client = useClient();
  if (files.length === 0) return null;
  return (
    <ul aria-label="Files to send" className={styles.tray}>
      {files.map((file) => (
        <li key={file.key}>
          <FileCard name={file.held?.name ?? file.name} file={file.held} thumbnail={file.held?.thumbnail} />
          <IconButton
            size="sm"
            icon={X}
            label={`Remove ${file.name}`}
            onClick={() => {
              removeFiles(client, [file]);
              onRemoved();
            }}
          />
        </li>
      ))}
    </ul>
  );
}
