import { Eye } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ClientSummary, Grant, GRANT_MEANINGS } from '#shared/api/clients.ts';
import {
  Badge,
  Button,
  Card,
  Dialog,
  formatNumber,
  Loaded,
  RelativeTime,
  Segmented,
  Select,
  useAction,
  useQuery,
} from '../../ui/index.ts';
import styles from './clients.module.css';
import { Blocks } from './log.tsx';

const LABELS: Record<Grant, string> = { project: 'Project', memories: 'Memories', everything: 'Everything' };
const GRANTS = Grant.options.map((value) => ({ value, label: LABELS[value] }));
const FIGURES = [
  ['memories', 'Memories'],
  ['notes', 'Notes'],
  ['messages', 'Messages'],
  ['proposals', 'Proposals'],
] as const;
const NO_PROJECT = '';

function Preview({ client, onClose }: { client: ClientSummary; onClose: () => void }): ReactNode {
  const projects = useQuery('memory.scopes', {}).data ?? [];
  const [grant, setGrant] = useState(client.grant);
  const [picked, setPicked] = useState<string | null>(null);
  const scope = picked ?? projects[0] ?? NO_PROJECT;
  const query = { client: client.id, grant, scope: scope || undefined };
  const preview = useQuery('clients.preview', query, { keepPrevious: true });
  const choose = useAction('clients.grant');
  return (
    <Dialog
      wide
      title={`What ${client.title} can read`}
      description={`With “${LABELS[grant]}”: ${GRANT_MEANINGS[grant]}.`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Close</Button>
          <Button
            variant="primary"
            disabled={grant === client.grant}
            busy={choose.pending}
            onClick={() => void choose.run({ client: client.id, grant }).then((chosen) => chosen && onClose())}
          >
            Use this grant
          </Button>
        </>
      }
    >
      <div className={styles.row}>
        <Segmented label="Grant to preview" value={grant} options={GRANTS} onChange={setGrant} />
        <Select
          label="Working in"
          value={scope}
          disabled={grant === 'everything'}
          options={[
            ...projects.map((value) => ({ value, label: `Working in ${value}` })),
            { value: NO_PROJECT, label: 'In no project' },
          ]}
          onChange={setPicked}
        />
      </div>
      <Loaded query={preview}>
        {({ reads, outOf, memories }) => (
          <>
            <dl className={styles.figures}>
              {FIGURES.map(([key, label]) => (
                <div key={key}>
                  <dt className={styles.faint}>{label}</dt>
                  <dd>
                    <strong>{formatNumber(reads[key])}</strong> of {formatNumber(outOf[key])}
                  </dd>
                </div>
              ))}
            </dl>
            <div className={styles.sample}>
              <Blocks blocks={memories} onOpen={onClose} />
              {memories.length === 0 && <p className={styles.faint}>It can read no memory here.</p>}
              {reads.memories > memories.length && <p className={styles.faint}>These are the newest.</p>}
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function ClientCard({ client }: { client: ClientSummary }): ReactNode {
  const { id, title, connected, grant, seenAt } = client;
  const choose = useAction('clients.grant');
  const [previewing, setPreviewing] = useState(false);
  return (
    <Card role="group" aria-label={title} className={styles.client}>
      <div className={styles.about}>
        <div className={styles.row}>
          <strong className="truncate">{title}</strong>
          {connected && <Badge tone="success">Connected</Badge>}
          <span className={styles.faint}>
            {seenAt === null ? (
              'Has not called yet'
            ) : (
              <>
                Last called <RelativeTime at={seenAt} />
              </>
            )}
          </span>
        </div>
        <p className={styles.faint}>Reads {GRANT_MEANINGS[grant]}.</p>
      </div>
      <div className={styles.row}>
        <Segmented
          label={`What ${title} may read`}
          value={grant}
          options={GRANTS}
          onChange={(next) => void choose.run({ client: id, grant: next })}
        />
        <Button icon={Eye} onClick={() => setPreviewing(true)}>
          Preview
        </Button>
      </div>
      {previewing && <Preview client={client} onClose={() => setPreviewing(false)} />}
    </Card>
  );
}
