import { Box, FolderOpen, FolderPlus, Plus, Sparkles, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaptureMode } from '#shared/settings.ts';
import type { Thread } from '#shared/thread.ts';
import {
  askText,
  Button,
  Menu,
  MenuItem,
  type Option,
  Select,
  toastError,
  useChoosePath,
  useQuery,
} from '../../../ui/index.ts';

export type ConversationOptions = Pick<Thread, 'scope' | 'capture' | 'folder'>;

interface Props {
  options: ConversationOptions;
  onChange: (change: Partial<ConversationOptions>) => void;
}

// A project's name is trimmed and never empty, so neither of these can be one.
const NO_PROJECT = '';
const NEW_PROJECT = ' ';

function ProjectSelect({ options: { scope }, onChange }: Props): ReactNode {
  const known = useQuery('memory.scopes', {}).data ?? [];
  const names = [...new Set(scope === null ? known : [...known, scope])];

  async function choose(value: string): Promise<void> {
    if (value !== NEW_PROJECT) {
      onChange({ scope: value === NO_PROJECT ? null : value });
      return;
    }
    const name = await askText({
      title: 'New project',
      body: 'A conversation in a project recalls that project’s memories, and those that hold everywhere.',
      label: 'Name',
      action: 'Create',
    });
    if (name !== null) onChange({ scope: name });
  }

  return (
    <Select
      quiet
      icon={Box}
      label="Project"
      value={scope ?? NO_PROJECT}
      options={[
        { value: NO_PROJECT, label: 'No project', hint: 'Recalls from every project' },
        ...names.map((name) => ({ value: name, label: name })),
        { value: NEW_PROJECT, label: 'New project…', icon: Plus },
      ]}
      onChange={(value) => void choose(value)}
    />
  );
}

const CAPTURE_MODES: Option<CaptureMode>[] = [
  { value: 'manual', label: 'Only when asked', hint: 'Proposes a memory when you say “remember…”' },
  { value: 'per-turn', label: 'After each turn', hint: 'Proposes memories as you go' },
  { value: 'background', label: 'In the background', hint: 'Proposes memories once the conversation is quiet' },
];

function CaptureSelect({ options: { capture }, onChange }: Props): ReactNode {
  const setting = useQuery('settings.get', {}).data?.capture;
  const hint = CAPTURE_MODES.find(({ value }) => value === setting)?.hint;
  return (
    <Select<CaptureMode | 'default'>
      quiet
      icon={Sparkles}
      label="When memories are proposed"
      value={capture ?? 'default'}
      options={[{ value: 'default', label: 'Usual capture', hint }, ...CAPTURE_MODES]}
      onChange={(value) => onChange({ capture: value === 'default' ? null : value })}
    />
  );
}

function FolderButton({ options: { folder }, onChange }: Props): ReactNode {
  const choosePath = useChoosePath();
  const attach = (): void => {
    choosePath('folder', 'Attach a folder for Reverie to read').then((path) => {
      if (path !== null) onChange({ folder: path });
    }, toastError);
  };
  if (folder === null)
    return (
      <Button variant="ghost" icon={FolderPlus} onClick={attach}>
        <span className="truncate">Attach folder</span>
      </Button>
    );
  return (
    <Menu
      align="start"
      trigger={
        <Button variant="ghost" icon={FolderOpen} title={folder}>
          <span className="truncate">{folder.split(/[\\/]/).findLast(Boolean) ?? folder}</span>
        </Button>
      }
    >
      <MenuItem icon={FolderOpen} onSelect={attach}>
        Attach another folder…
      </MenuItem>
      <MenuItem icon={X} onSelect={() => onChange({ folder: null })}>
        Detach
      </MenuItem>
    </Menu>
  );
}

export function OptionControls({ incognito, ...props }: Props & { incognito: boolean }): ReactNode {
  return (
    <>
      <ProjectSelect {...props} />
      {!incognito && <CaptureSelect {...props} />}
      <FolderButton {...props} />
    </>
  );
}
