import { Import, Paperclip } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import styles from './drop-veil.module.css';

type Place = 'attach' | 'import';

/** A folder or an archive cannot be attached, and is what a history comes in. */
function isForImport({ items, files }: DataTransfer): boolean {
  return (
    Array.from(items).some((item) => item.webkitGetAsEntry()?.isDirectory === true) ||
    Array.from(files).some(({ name }) => /\.(zip|gz|zst)$/i.test(name))
  );
}

/** While a composer is on screen, a drop attaches. It hears drags before the import's drop zone, and passes on those for it. */
export function DropVeil({ onDropped }: { onDropped: (files: File[]) => void }): ReactNode {
  const [place, setPlace] = useState<Place | null>(null);
  const importTarget = useRef<HTMLDivElement>(null);
  const take = useEffectEvent(onDropped);

  useEffect(() => {
    const listening = new AbortController();
    // Every element that the pointer crosses has an enter and a leave of its own.
    let depth = 0;
    function listener(event: DragEvent): void {
      const { type, dataTransfer, target } = event;
      if (!dataTransfer?.types.includes('Files')) return;
      const isOnImport = target instanceof Node && importTarget.current?.contains(target) === true;
      if (type === 'dragenter') depth++;
      else if (type === 'dragover') depth = Math.max(depth, 1);
      else depth = type === 'drop' ? 0 : Math.max(depth - 1, 0);
      setPlace(depth === 0 ? null : isOnImport ? 'import' : 'attach');
      if (type === 'drop' && (isOnImport || isForImport(dataTransfer))) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === 'drop') take(Array.from(dataTransfer.files));
    }
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      window.addEventListener(type, listener, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);

  if (place === null) return null;
  return (
    <div className={styles.veil} role="status">
      <div className={styles.attach} data-chosen={place === 'attach'}>
        <Paperclip aria-hidden />
        <strong>Drop to attach</strong>
        <span>Images, PDFs, Word files, text and code</span>
      </div>
      <div ref={importTarget} className={styles.import} data-chosen={place === 'import'}>
        <Import aria-hidden />
        <span>Or drop here to import into memory</span>
      </div>
    </div>
  );
}
