import { FileUp, FolderOpen, Import, Search } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button, navigate, toastError, useChoosePath } from '../../ui/index.ts';
import { useImporter } from './flow.ts';
import styles from './imports.module.css';

const SOURCES = [
  ['Assistants', 'An export from ChatGPT, Claude.ai, Gemini (Takeout), Grok, Open WebUI, LibreChat or LM Studio'],
  ['Coding assistants', 'Transcripts of Claude Code, Codex, Gemini CLI or Cursor; CLAUDE.md and AGENTS.md'],
  ['Chats between people', 'An export from WhatsApp or Slack'],
  ['Notes and documents', 'Markdown, such as an Obsidian vault; Notion; plain text, PDF and Word'],
  ['Other memories', 'A mem0 export, the MCP memory server’s file'],
  ['Any other chat', 'JSON Lines with “role” and “content”'],
];

export function Chooser(): ReactNode {
  const importer = useImporter();
  const choosePath = useChoosePath();
  const input = useRef<HTMLInputElement>(null);

  async function chooseFolder(): Promise<void> {
    const folder = await choosePath('folder', 'Import a folder');
    if (folder !== null) importer.preview([folder], true);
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
          <Button icon={Search} onClick={() => navigate('/import?look')}>
            Look on this machine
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
