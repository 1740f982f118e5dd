import { FileCode, FileImage, FileText, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attachment, AttachmentKind } from '#shared/attachment.ts';
import { formatBytes, formatCount, Spinner } from '../../../ui/index.ts';
import styles from './attachments.module.css';

const KINDS: Record<AttachmentKind, { label: string; icon: LucideIcon }> = {
  image: { label: 'Image', icon: FileImage },
  pdf: { label: 'PDF', icon: FileText },
  word: { label: 'Word', icon: FileText },
  text: { label: 'Text', icon: FileCode },
};

/** `PDF · 3 pages · 1.2 MB` */
export function describeFile({ kind, width, height, pages, size }: Attachment): string {
  const what = width !== null && height !== null ? `${width} × ${height}` : KINDS[kind].label;
  return [what, pages !== null && formatCount(pages, 'page'), formatBytes(size)].filter(Boolean).join(' · ');
}

interface FileCardProps {
  name: string;
  /** Null while it is being read. */
  file: Attachment | null;
  thumbnail?: string | null;
}

export function FileCard({ name, file, thumbnail }: FileCardProps): ReactNode {
  const Icon = file && KINDS[file.kind].icon;
  return (
    <span className={styles.card} title={name}>
      <span className={styles.emblem}>
        {thumbnail ? <img src={thumbnail} alt="" /> : Icon ? <Icon size={18} aria-hidden /> : <Spinner />}
      </span>
      <b className="truncate">{name}</b>
      <small className="truncate">{file ? describeFile(file) : 'Reading…'}</small>
    </span>
  );
}
