import { FileUp, FolderOpen, Import } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button, toastError, useChoosePath } from '../../ui/index.ts';
import { useImporter } from './flow.ts';
import styles from './imports.module.css';

const SOURCES = [
  ['ChatGPT', 'The zip from Settings › Data controls › Export'],
  ['Claude.ai', 'The zips from Settings › Privacy › Export data'],
  ['Claude Code, Codex', '~/.claude/projects, ~/.codex/sessions, CLAUDE.md'],
  ['Notes', 'A folder of Markdown, such as an Obsidian vault'],
  ['Other memories', 'A mem0 export, the MCP memory server’s file'],
  ['Any other chat', 'JSON Lines with “role” and “content”'],
];

export function Chooser(): ReactNode {
  const importer = useImporter();
  const choosePath = useChoosePath();
  const input = useRef<HTMLInputElement>(null);

  async function chooseFolder(): Promise<void> {
    const folder = await choosePath('folder', 'Import a folder');
    if (folder !== null) importer.preview([folder]);
  }

  return (
    <div className={styles.chooser}>
      <div className={styles.invitation}>
        <Import aria-hidden />
        <h2>Bring your history</h2>
        <p className={styles.faint}>Drop files anywhere on this window. Reverie works out what they are.</p>
        <div className={styles.row}>
          <Button variant="primary" icon={FileUp} onClick={() => input.current?.click()}>
            Choose files
          </Button>
          <Button icon={FolderOpen} onClick={() => void chooseFolder().catch(toastError)}>
            Choose a folder
          </Button>
        </div>
        <input
          ref={input}
          type="file"
          multiple
          hidden
          aria-label="Files to import"
          onChange={({ target }) => {
            importer.preview(Array.from(target.files ?? []));
            // Otherwise choosing the same file again would not be a change.
            target.value = '';
          }}
        />
      </div>
      <dl className={styles.sources}>
        {SOURCES.map(([name, where]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className={styles.faint}>{where}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
