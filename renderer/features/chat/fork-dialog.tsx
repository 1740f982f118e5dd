import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { Button, Dialog, Loaded, PageHeader } from '../../ui/index.ts';
import { StateBadge, ThreadActions } from '../threads/index.ts';
import styles from './conversation.module.css';
import { useMessageWindow } from './transcript/message-window.ts';
import { Transcript } from './transcript/transcript.tsx';

function ForkTranscript({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const messages = useMessageWindow(id);
  return (
    <div className={styles.fork}>
      <Loaded query={messages.query}>
        {(page) => (
          <>
            <PageHeader
              title={page.thread.title}
              actions={
                <>
                  <ThreadActions thread={page.thread} />
                  {/* Otherwise the focus would start on Cancel. */}
                  <Button size="sm" variant="ghost" icon={X} aria-label="Close" autoFocus onClick={onClose} />
                </>
              }
            >
              <StateBadge state={page.thread.state} />
            </PageHeader>
            <Transcript page={page} messages={messages} />
          </>
        )}
      </Loaded>
    </div>
  );
}

/** Opens over the conversation, since leaving an incognito one would erase it. */
export function ForkDialog(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const id = search.get('fork');
  const close = (): void => setSearch({}, { replace: true });
  return (
    id !== null && (
      <Dialog bare wide title="Transcript of a fork" onClose={close}>
        <ForkTranscript key={id} id={id} onClose={close} />
      </Dialog>
    )
  );
}
