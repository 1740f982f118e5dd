import { FolderGit2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Project } from '#shared/api/projects.ts';
import {
  askText,
  Button,
  Callout,
  Dialog,
  EmptyState,
  formatCount,
  Loaded,
  PageBody,
  Section,
  Select,
  toast,
  useAction,
  useQuery,
} from '../../ui/index.ts';
import styles from './projects.module.css';

function MergeDialog({ from, others, onClose }: { from: string; others: string[]; onClose: () => void }): ReactNode {
  const merge = useAction('projects.merge', { inline: true });
  const [into, setInto] = useState(others[0] ?? '');

  async function apply(): Promise<void> {
    if (!(await merge.run({ from, into }))) return;
    toast(`${from} is now part of ${into}`);
    onClose();
  }

  return (
    <Dialog
      title={`Merge ${from} into another project`}
      description="Its memories, conversations and folders all move, and a client in either project then reads both. They cannot be parted again."
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" busy={merge.pending} onClick={() => void apply()}>
            Merge
          </Button>
        </>
      }
    >
      <Select label="Into" value={into} options={others.map((value) => ({ value, label: value }))} onChange={setInto} />
      {merge.error && <Callout tone="danger">{merge.error.message}</Callout>}
    </Dialog>
  );
}

function ProjectRow({ project, others }: { project: Project; others: string[] }): ReactNode {
  const { name, memories, conversations, folders } = project;
  const rename = useAction('projects.rename');
  const [merging, setMerging] = useState(false);

  async function askName(): Promise<void> {
    const to = await askText({
      title: `Rename ${name}`,
      body: 'Its folders will still lead to it.',
      label: 'Name',
      initial: name,
      action: 'Rename',
    });
    if (to !== null) await rename.run({ from: name, to });
  }

  return (
    <li className={styles.project}>
      <div className={styles.about}>
        <strong className="truncate">{name}</strong>
        <p>
          {formatCount(memories, 'memory', 'memories')} · {formatCount(conversations, 'conversation')}
        </p>
        {folders.map((folder) => (
          <p key={folder} title={folder} className={`truncate ${styles.folder}`}>
            {folder}
          </p>
        ))}
      </div>
      <Button aria-label={`Rename ${name}`} busy={rename.pending} onClick={() => void askName()}>
        Rename…
      </Button>
      <Button aria-label={`Merge ${name}`} disabled={others.length === 0} onClick={() => setMerging(true)}>
        Merge…
      </Button>
      {merging && <MergeDialog from={name} others={others} onClose={() => setMerging(false)} />}
    </li>
  );
}

export function Projects(): ReactNode {
  return (
    <Loaded query={useQuery('projects.list', {})}>
      {(projects) =>
        projects.length === 0 ? (
          <EmptyState icon={FolderGit2} title="No projects yet">
            A project appears when a coding agent works in a repository, or when you put a conversation in one.
          </EmptyState>
        ) : (
          <PageBody narrow>
            <Section title="Projects" hint="A project is its git repository, with its subfolders and worktrees.">
              <ul>
                {projects.map((project) => (
                  <ProjectRow
                    key={project.name}
                    project={project}
                    others={projects.map(({ name }) => name).filter((name) => name !== project.name)}
                  />
                ))}
              </ul>
            </Section>
          </PageBody>
        )
      }
    </Loaded>
  );
}
