import { ChevronRight, Plus, RotateCw, Trash2, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Permission, ToolServer } from '#shared/api/tools.ts';
import {
  Badge,
  Button,
  Callout,
  Card,
  confirm,
  EmptyState,
  formatCount,
  IconButton,
  Loaded,
  type Option,
  Section,
  Segmented,
  Switch,
  useAction,
  useQuery,
} from '../../ui/index.ts';
import { AddDialog } from './add-dialog.tsx';
import styles from './panel.module.css';

const PERMISSIONS: Option<Permission>[] = [
  { value: 'ask', label: 'Ask', hint: 'Each call shows its arguments and waits for you' },
  { value: 'always', label: 'Always', hint: 'It runs unasked, unless the chat or its arguments are private' },
  { value: 'off', label: 'Off', hint: 'The model is not told of it' },
];

function Tools({ server: { name, tools } }: { server: ToolServer }): ReactNode {
  const permit = useAction('tools.permit');
  const count = (wanted: Permission): number => tools.filter(({ permission }) => permission === wanted).length;
  const summary = [
    formatCount(tools.length, 'tool'),
    count('always') > 0 && `${count('always')} always allowed`,
    count('off') > 0 && `${count('off')} off`,
  ];
  return (
    <details className={styles.tools}>
      <summary>
        <ChevronRight size={13} aria-hidden />
        {summary.filter(Boolean).join(' · ')}
      </summary>
      <ul>
        {tools.map((tool) => (
          <li key={tool.name}>
            <div>
              <b>{tool.name}</b>
              <p title={tool.description}>{tool.description}</p>
            </div>
            <Segmented
              label={tool.name}
              value={tool.permission}
              options={PERMISSIONS}
              onChange={(permission) => void permit.run({ name, tool: tool.name, permission })}
            />
          </li>
        ))}
      </ul>
    </details>
  );
}

function Server({ server }: { server: ToolServer }): ReactNode {
  const { name, target, secrets, enabled, problem, tools } = server;
  const [check, enable, remove] = [useAction('tools.check'), useAction('tools.enable'), useAction('tools.remove')];

  async function askToRemove(): Promise<void> {
    const body = 'Its variables, headers and permissions go with it. Past conversations stay as they are.';
    if (await confirm({ title: `Remove ${name}?`, body, action: 'Remove', danger: true })) await remove.run({ name });
  }

  return (
    <Card role="group" aria-label={name} className={styles.server}>
      <div className={styles.heading}>
        <h3 className="truncate">{name}</h3>
        {secrets.map((secret) => (
          <Badge key={secret}>{secret}</Badge>
        ))}
        <span className={styles.controls}>
          {enabled && (
            <IconButton
              size="sm"
              icon={RotateCw}
              label={`Restart ${name}`}
              busy={check.pending}
              onClick={() => void check.run({ name })}
            />
          )}
          <IconButton size="sm" icon={Trash2} label={`Remove ${name}`} onClick={() => void askToRemove()} />
          <Switch label={`Use ${name}`} checked={enabled} onChange={(on) => void enable.run({ name, enabled: on })} />
        </span>
      </div>
      <code className={styles.target}>{target}</code>
      {enabled && problem !== null && <Callout tone="danger">It did not start. {problem}</Callout>}
      {enabled && (problem === null || tools.length > 0) && <Tools server={server} />}
    </Card>
  );
}

export function ToolsPanel(): ReactNode {
  const servers = useQuery('tools.list', {});
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Tools"
      hint="MCP servers that chats and their forks may use. Each call asks you first."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a server
        </Button>
      }
    >
      <Loaded query={servers}>
        {(listed) =>
          listed.length === 0 ? (
            <EmptyState icon={Wrench} title="No tool servers yet">
              Add one to let Reverie work with your files, calendar or issues. It can already compute, in a sandbox.
            </EmptyState>
          ) : (
            listed.map((server) => <Server key={server.name} server={server} />)
          )
        }
      </Loaded>
      {adding && <AddDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}
