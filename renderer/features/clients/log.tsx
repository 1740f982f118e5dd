import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { occasionOf, type Receipt, titleOfClient } from '#shared/api/clients.ts';
import type { BlockPreview } from '#shared/memory.ts';
import { Badge, Button, formatCount, LevelIcon, Loaded, openBlock, RelativeTime, useQuery } from '../../ui/index.ts';
import styles from './clients.module.css';

const PAGE = 25;

export function Blocks({ blocks, onOpen }: { blocks: readonly BlockPreview[]; onOpen?: () => void }): ReactNode {
  return (
    <ul>
      {blocks.map((block) => (
        <li key={block.id}>
          <button
            type="button"
            className={styles.block}
            onClick={() => {
              onOpen?.();
              openBlock(block);
            }}
          >
            <LevelIcon level={block.level} tier={block.tier} />
            <span className="truncate">{block.preview}</span>
            {block.scope !== null && <span className={styles.end}>{block.scope}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}

function ReceiptRow({ receipt }: { receipt: Receipt }): ReactNode {
  const { client, at, scope, ids, forgotten, blocks } = receipt;
  const others = [
    ids.length > blocks.length &&
      `${ids.length - blocks.length} more, by id: ${ids.filter((id) => blocks.every((block) => block.id !== id)).join(', ')}`,
    forgotten > 0 && `${forgotten} since forgotten`,
  ].filter(Boolean);
  return (
    <li>
      <details className={styles.receipt}>
        <summary>
          <ChevronRight size={14} aria-hidden />
          <strong>{titleOfClient(client)}</strong>
          <span className="truncate">
            {formatCount(ids.length + forgotten, 'item')} · {occasionOf(receipt)}
          </span>
          {scope !== null && <Badge>{scope}</Badge>}
          <RelativeTime at={at} className={styles.end} />
        </summary>
        <Blocks blocks={blocks} />
        {others.length > 0 && <p className={styles.faint}>{others.join(' · ')}</p>}
      </details>
    </li>
  );
}

/** One page of receipts, and on request the next. */
export function Log({ client, before }: { client?: string; before?: number }): ReactNode {
  const page = useQuery('clients.log', { client, before, limit: PAGE });
  const [older, setOlder] = useState(false);
  return (
    <Loaded query={page}>
      {({ receipts }) => (
        <>
          {receipts.length === 0 && (
            <p className={styles.faint}>{before === undefined ? 'Nothing has been given yet.' : 'That is all.'}</p>
          )}
          <ul>
            {receipts.map((receipt) => (
              <ReceiptRow key={receipt.seq} receipt={receipt} />
            ))}
          </ul>
          {receipts.length === PAGE &&
            (older ? (
              <Log client={client} before={receipts.at(-1)?.seq} />
            ) : (
              <Button variant="ghost" onClick={() => setOlder(true)}>
                Show older
              </Button>
            ))}
        </>
      )}
    </Loaded>
  );
}

/** Which clients have had a memory. With none it shows nothing, its frame included. */
export function GivenTo({ id, frame }: { id: string; frame: (list: ReactNode) => ReactNode }): ReactNode {
  const recipients = useQuery('clients.whoHad', { id }).data ?? [];
  if (recipients.length === 0) return null;
  return frame(
    <ul>
      {recipients.map(({ client, title, times, lastAt }) => (
        <li key={client} className={styles.row}>
          <span className="truncate">{title}</span>
          <span className={styles.end}>
            {times === 1 ? 'once, ' : `${formatCount(times, 'time')}, last `}
            <RelativeTime at={lastAt} />
          </span>
        </li>
      ))}
    </ul>,
  );
}
