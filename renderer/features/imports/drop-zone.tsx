import { Import } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { toast, usePlatform } from '../../ui/index.ts';
import { useFlow, useImporter } from './flow.ts';
import styles from './imports.module.css';

function carriesFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes('Files') ?? false;
}

/** Makes the whole window a place to drop files. */
export function ImportDropZone({ onTaken }: { onTaken: () => void }): ReactNode {
  const importer = useImporter();
  const platform = usePlatform();
  const [hovering, setHovering] = useState(false);

  const take = useEffectEvent((dropped: DataTransfer) => {
    const areFolders = Array.from(dropped.items, (item) => item.webkitGetAsEntry()?.isDirectory === true);
    if (useFlow.getState().step === 'importing') {
      toast('An import is under way', { body: 'Drop the files again when it has finished.' });
    } else if (areFolders.includes(true) && platform.kind === 'browser') {
      toast('A browser cannot hand over a folder', { body: 'Zip it, or use “Choose a folder” under Import.' });
    } else {
      importer.preview(Array.from(dropped.files), !areFolders.includes(false));
      onTaken();
    }
  });

  useEffect(() => {
    const listening = new AbortController();
    // Every element that the pointer crosses has an enter and a leave of its own.
    let depth = 0;
    const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        handle(event);
        setHovering(depth > 0);
      };
      window.addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => depth++);
    on('dragover', () => (depth = Math.max(depth, 1)));
    on('dragleave', () => (depth = Math.max(depth - 1, 0)));
    on('drop', ({ dataTransfer }) => {
      depth = 0;
      if (dataTransfer) take(dataTransfer);
    });
    return () => listening.abort();
  }, []);

  if (!hovering) return null;
  return (
    <div className={styles.veil} role="status">
      <div className={styles.target}>
        <Import aria-hidden />
        <strong>Drop to import</strong>
        <span className={styles.faint}>You will see what was found before anything is stored.</span>
      </div>
    </div>
  );
}
