import { BookUser } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Redirect, useParams } from 'wouter';
import { GRAPH_NODES } from '#shared/api/explore.ts';
import {
  Button,
  EmptyState,
  formatCount,
  Loaded,
  PageHeader,
  pagePath,
  Spinner,
  useAction,
  useDebounced,
  useQuery,
  WaysToBegin,
} from '../../ui/index.ts';
import { Contents, inReadingOrder, type Listing } from './contents.tsx';
import { OpenPage } from './page.tsx';
import styles from './pages.module.css';

const LISTED = 200;
const EVERY_PAGE: Listing = { search: '', kind: undefined, sort: 'size', hidden: false };

function NoPages({ onShowHidden }: { onShowHidden: () => void }): ReactNode {
  const hidden = useQuery('pages.list', { hidden: true, limit: 1 }).data?.total ?? 0;
  const showHidden = <Button onClick={onShowHidden}>Show {formatCount(hidden, 'hidden page')}</Button>;
  return (
    <EmptyState icon={BookUser} title="No pages yet" actions={hidden > 0 ? showHidden : <WaysToBegin />}>
      Each person, project and place that you talk about gets a page here, with what Reverie believes and why.
    </EmptyState>
  );
}

/** The engine's own round may be a minute away, so it is asked to read them now. */
function Reading({ unread }: { unread: number }): ReactNode {
  const { run: catchUp } = useAction('pages.catchUp');
  useEffect(() => void catchUp({}), [catchUp]);
  return (
    <span className={styles.reading}>
      <Spinner />
      Looking for names in {formatCount(unread, 'message')}
    </span>
  );
}

export function PagesView(): ReactNode {
  const { id } = useParams<{ id?: string }>();
  const [listing, setListing] = useState(EVERY_PAGE);
  const [limit, setLimit] = useState(LISTED);
  const search = useDebounced(listing.search.trim());
  const list = useQuery('pages.list', { ...listing, search, limit }, { keepPrevious: true });
  const settled = search === listing.search.trim() && !list.isPlaceholderData;
  const narrowed = listing.search !== '' || listing.kind !== undefined || listing.hidden;
  const unread = list.data?.unread ?? 0;
  const [first] = inReadingOrder(list.data?.pages ?? []);

  return (
    <>
      <PageHeader title="Pages">{unread > 0 && <Reading unread={unread} />}</PageHeader>
      {id === undefined && first && !list.isFetching && <Redirect to={pagePath(first.id)} replace />}
      <Loaded query={list}>
        {(found) =>
          found.total === 0 && settled && !narrowed && id === undefined ? (
            <NoPages onShowHidden={() => setListing({ ...EVERY_PAGE, hidden: true })} />
          ) : (
            <div className={styles.panes}>
              <Contents
                {...{ found, listing, settled }}
                openId={id}
                onChange={(change) => setListing({ ...listing, ...change })}
                onMore={limit < GRAPH_NODES.most ? () => setLimit(limit + LISTED) : undefined}
              />
              <div className={styles.desk}>{id !== undefined && <OpenPage key={id} id={id} />}</div>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
