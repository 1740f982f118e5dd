import {
  ArrowDown,
  ArrowUp,
  Ellipsis,
  Eraser,
  ListTree,
  MessageCircle,
  Pencil,
  Scissors,
  Waypoints,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { replaceCitations } from '#shared/citations.ts';
import { type Block, KnowledgeType } from '#shared/memory.ts';
import {
  Button,
  conversationPath,
  formatDate,
  IconButton,
  Input,
  Menu,
  MenuItem,
  MenuSeparator,
  navigate,
  Select,
} from '../../../ui/index.ts';
import { ForgetDialog } from '../../forget/index.ts';
import { MOVES, useChanges, useMove } from '../changes.ts';
import { MemoryEditor } from '../memory-editor.tsx';
import { capitalise, graphPath, isMemory, speakerOf } from '../words.ts';
import styles from './inspector.module.css';

const SHOWN_CHARS = 1200;
const TYPE_OPTIONS = KnowledgeType.options.map((value) => ({ value, label: capitalise(value) }));

function Editor({ block, onClose }: { block: Block; onClose: () => void }): ReactNode {
  const change = useChanges();
  // A field follows the memory until it is touched, so that keeping this edit does not take back another's.
  const [chosenType, setType] = useState<KnowledgeType>();
  const [project, setProject] = useState<string>();
  const type = chosenType ?? KnowledgeType.safeParse(block.type).data;
  const scope = project === undefined ? block.scope : project.trim() || null;
  const save = async (text: string, seen: number | undefined): Promise<boolean> =>
    (text === block.text && scope === block.scope && (type ?? block.type) === block.type) ||
    change(() => 'Saved', [(client) => client.call('memory.edit', { id: block.id, text, type, scope, seen })]);
  return (
    <MemoryEditor label="Memory" block={block} onSave={save} onClose={onClose}>
      <div className={styles.fields}>
        {type && <Select label="Type" value={type} options={TYPE_OPTIONS} onChange={setType} />}
        <Input
          aria-label="Project"
          placeholder="Everywhere, or a project"
          value={project ?? block.scope ?? ''}
          onChange={(event) => setProject(event.target.value)}
        />
      </div>
    </MemoryEditor>
  );
}

function Text({ block }: { block: Block }): ReactNode {
  const [whole, setWhole] = useState(false);
  const text = block.role === 'assistant' ? replaceCitations(block.text, () => '') : block.text;
  const cut = !whole && text.length > SHOWN_CHARS;
  return (
    <p dir="auto" className={isMemory(block) ? styles.claim : styles.record}>
      {cut ? `${text.slice(0, SHOWN_CHARS).toWellFormed()}… ` : text}
      {cut && (
        <Button size="sm" variant="ghost" onClick={() => setWhole(true)}>
          Show all
        </Button>
      )}
    </p>
  );
}

function Actions({ block, onEdit, onForget }: { block: Block; onEdit: () => void; onForget: () => void }): ReactNode {
  const move = useMove();
  const { id, threadId } = block;
  const blocks = [block];
  const can = (name: keyof typeof MOVES): boolean => blocks.every(MOVES[name].fits);
  return (
    <div className={styles.actions}>
      {isMemory(block) && (
        <Button size="sm" icon={Pencil} onClick={onEdit}>
          Edit
        </Button>
      )}
      {can('promote') && (
        <Button
          size="sm"
          icon={ArrowUp}
          title={block.tier === 'stm' ? 'To long-term memory' : 'To core, which is in every prompt'}
          onClick={() => void move('promote', blocks)}
        >
          Promote
        </Button>
      )}
      {can('demote') && (
        <Button
          size="sm"
          icon={ArrowDown}
          title={block.level === 'core' ? 'Out of core, to knowledge' : 'To a short-term note, which fades'}
          onClick={() => void move('demote', blocks)}
        >
          Demote
        </Button>
      )}
      {threadId !== null && (
        <Button
          size="sm"
          icon={MessageCircle}
          onClick={() => navigate(conversationPath(threadId, block.level === 'message' ? id : undefined))}
        >
          Open conversation
        </Button>
      )}
      <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="More actions" />}>
        <MenuItem icon={Waypoints} onSelect={() => navigate(graphPath('focus', id))}>
          Show in the graph
        </MenuItem>
        {threadId !== null && (
          <MenuItem icon={ListTree} onSelect={() => navigate(graphPath('conversation', threadId))}>
            Show the episode tree
          </MenuItem>
        )}
        <MenuSeparator />
        {can('prune') && (
          <MenuItem icon={Scissors} onSelect={() => void move('prune', blocks)}>
            Prune from recall
          </MenuItem>
        )}
        <MenuItem icon={Eraser} danger onSelect={onForget}>
          Forget…
        </MenuItem>
      </Menu>
    </div>
  );
}

/** The block's own words, and what can be done with them. */
export function Statement({ block, onForgotten }: { block: Block; onForgotten: () => void }): ReactNode {
  const [doing, setDoing] = useState<'edit' | 'forget' | null>(null);
  const stop = (): void => setDoing(null);
  const facts = [
    block.level === 'message' ? speakerOf(block) : capitalise(block.type),
    block.scope ?? 'Everywhere',
    formatDate(block.createdAt),
  ];
  return (
    <div className={styles.statement}>
      {doing === 'edit' ? (
        <Editor block={block} onClose={stop} />
      ) : (
        <>
          <Text block={block} />
          <p className={styles.faint}>{facts.join(' · ')}</p>
          <Actions block={block} onEdit={() => setDoing('edit')} onForget={() => setDoing('forget')} />
        </>
      )}
      {doing === 'forget' && (
        <ForgetDialog target={{ kind: 'block', id: block.id }} onClose={stop} onForgotten={onForgotten} />
      )}
    </div>
  );
}
