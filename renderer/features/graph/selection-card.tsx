import { BookOpen, Crosshair, Info, ListTree, MessageCircle, Minimize2, Route, Share2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MapNode } from '#shared/api/explore.ts';
import {
  Badge,
  Button,
  conversationPath,
  formatCount,
  formatDate,
  IconButton,
  LevelIcon,
  navigate,
  openInspector,
  PAGE_KINDS,
  PageIcon,
  pagePath,
  useHotkeys,
} from '../../ui/index.ts';
import { EDGE_WORDS, EdgeVerdict, graphPath, JoinActions, STATUS_LABELS } from '../memory/index.ts';
import type { Link, PageNode } from './atlas.ts';
import { isTree, kindOf, type Picture, titleOf } from './picture.ts';
import styles from './selection-card.module.css';

/** Where a double click leads. */
export function openingPath({ id, threadId, conversation }: MapNode): string {
  return conversation && threadId !== null ? graphPath('conversation', threadId) : graphPath('focus', id);
}

export function linkWords({ type, citations }: Link): string {
  if (type === 'page') return citations > 1 ? `Together ${formatCount(citations, 'time')} with` : 'With';
  return type === 'source' ? 'Came from' : EDGE_WORDS[type].out;
}

function Named({ node }: { node: MapNode | PageNode }): ReactNode {
  return (
    <p dir="auto" className={styles.named}>
      {'name' in node ? <PageIcon kind={node.kind} /> : <LevelIcon level={node.level} tier={node.tier} decorative />}
      <span>{'name' in node ? node.name : titleOf(node)}</span>
    </p>
  );
}

function AboutNode({ node }: { node: MapNode }): ReactNode {
  const facts = [
    kindOf(node),
    node.status !== 'active' && STATUS_LABELS[node.status].toLowerCase(),
    node.scope,
    formatDate(node.createdAt),
    node.conversation ? formatCount(node.conversation.messages, 'message') : `weight ${node.weight.toFixed(2)}`,
    node.citations > 0 && `cited ${formatCount(node.citations, 'time')}`,
  ];
  return (
    <>
      <Named node={node} />
      <p className={styles.facts}>{facts.filter(Boolean).join(' · ')}</p>
    </>
  );
}

function AboutPage({ page }: { page: PageNode }): ReactNode {
  const { kind, which, known } = page;
  const counts = known
    ? [formatCount(known.memories, 'memory', 'memories'), formatCount(known.mentions, 'mention')]
    : [];
  return (
    <>
      <Named node={page} />
      <p className={styles.facts}>{[PAGE_KINDS[kind].label, which, ...counts].filter(Boolean).join(' · ')}</p>
    </>
  );
}

function PageActions({ id, isOpen }: { id: string; isOpen: boolean }): ReactNode {
  const unfold = (): void => navigate(graphPath('page', id));
  const read = (): void => navigate(pagePath(id));
  useHotkeys({ p: read, ...(!isOpen && { f: unfold, e: unfold }) });
  return (
    <>
      {!isOpen && (
        <Button size="sm" icon={Share2} title="F" onClick={unfold}>
          Show its memories
        </Button>
      )}
      <Button size="sm" icon={BookOpen} title="P" onClick={read}>
        Read the page
      </Button>
    </>
  );
}

function AboutLink({ link, nodes }: { link: Link; nodes: (MapNode | PageNode)[] }): ReactNode {
  const [from, to] = [link.fromId, link.toId].map((id) => nodes.find((node) => node.id === id));
  return (
    <>
      {from && <Named node={from} />}
      <p className={styles.facts}>
        {linkWords(link)} {link.state !== 'approved' && <Badge tone="accent">{link.state}</Badge>}
      </p>
      {to && <Named node={to} />}
      {link.reason && <p className={styles.facts}>{link.type === 'source' ? <q>{link.reason}</q> : link.reason}</p>}
    </>
  );
}

interface SelectionCardProps {
  picture: Picture;
  selected: readonly string[];
  expanded: string[];
  onExpand: (ids: string[]) => void;
  onClear: () => void;
}

function NodeActions({ node, picture, expanded, onExpand }: SelectionCardProps & { node: MapNode }): ReactNode {
  const { id, threadId, conversation, level } = node;
  const isExpanded = expanded.includes(id);
  const expandable = !conversation && !isTree(picture.kind) && picture.kind !== 'page';
  const focus = (): void => navigate(openingPath(node));
  const trace = (): void => navigate(graphPath('trace', id));
  const expand = (): void => onExpand(isExpanded ? expanded.filter((other) => other !== id) : [...expanded, id]);
  useHotkeys({ f: focus, ...(level !== 'message' && { t: trace }), ...(expandable && { e: expand }) });
  return (
    <>
      {conversation && threadId !== null ? (
        <Button size="sm" icon={MessageCircle} onClick={() => navigate(conversationPath(threadId))}>
          Open
        </Button>
      ) : (
        <Button size="sm" icon={Info} title="Enter" onClick={() => openInspector(id)}>
          Inspect
        </Button>
      )}
      <Button size="sm" icon={conversation ? ListTree : Crosshair} title="F" onClick={focus}>
        {conversation ? 'Episode tree' : 'Focus'}
      </Button>
      {level !== 'message' && (
        <Button size="sm" icon={Route} title="T" onClick={trace}>
          Trace
        </Button>
      )}
      {expandable && (
        <Button size="sm" icon={isExpanded ? Minimize2 : Share2} title="E" onClick={expand}>
          {isExpanded ? 'Collapse' : 'Expand'}
        </Button>
      )}
    </>
  );
}

export function SelectionCard(props: SelectionCardProps): ReactNode {
  const { picture, selected, onClear } = props;
  const nodes = selected.flatMap((id) => picture.nodes.find((node) => node.id === id) ?? []);
  const link = picture.links.find(({ id }) => id === selected[0]);
  const page = picture.pages.find(({ id }) => id === selected[0]);
  const only = nodes.length === 1 ? nodes[0] : undefined;
  // It stays in the page while empty, so that a screen reader hears the first selection too.
  return (
    <div role="group" aria-label="Selection" className={selected.length > 0 ? styles.card : 'visually-hidden'}>
      <div aria-live="polite" className={styles.about}>
        {link && <AboutLink link={link} nodes={[...picture.pages, ...picture.nodes]} />}
        {page && <AboutPage page={page} />}
        {only ? <AboutNode node={only} /> : nodes.slice(-3).map((node) => <Named key={node.id} node={node} />)}
        {nodes.length > 1 && <p className={styles.facts}>{nodes.length} selected</p>}
      </div>
      <div className={styles.actions}>
        {link?.state === 'proposed' && link.proposalId !== null && <EdgeVerdict proposalId={link.proposalId} />}
        {page && <PageActions id={page.id} isOpen={picture.kind === 'page' && page === picture.pages[0]} />}
        {only && <NodeActions {...props} node={only} />}
        {nodes.length > 1 && <JoinActions blocks={nodes} onDone={onClear} />}
      </div>
      {selected.length > 0 && (
        <IconButton size="sm" icon={X} label="Clear the selection" className={styles.close} onClick={onClear} />
      )}
    </div>
  );
}
