import { type ReactNode, useMemo } from 'react';
import type { MapNode } from '#shared/api/explore.ts';
import { Checkbox, LevelIcon, PageIcon } from '../../ui/index.ts';
import type { PageNode } from './atlas.ts';
import styles from './outline.module.css';
import { type Emphasis, kindOf, type Picture, titleOf } from './picture.ts';
import { linkWords } from './selection-card.tsx';

function headingOf(node: MapNode | PageNode, kind: Picture['kind']): string {
  if ('name' in node) return node.subject ?? (kind === 'pages' ? 'Other pages' : 'Pages');
  if (kind === 'overview') return node.level === 'core' ? 'Core' : (node.subject ?? 'Other');
  if (kind !== 'focus') return kindOf(node);
  return node.depth === 0 ? 'In focus' : `${node.depth} away`;
}

interface OutlineProps {
  picture: Picture;
  emphasis: Emphasis;
  onPick: (id: string, adding: boolean) => void;
}

/** The picture as a list: the way to all of it without a pointer, or without sight. */
export function Outline({ picture, emphasis: { selected, lit }, onPick }: OutlineProps): ReactNode {
  const { kind, pages, nodes, links, marks } = picture;
  const byId = useMemo(() => new Map([...pages, ...nodes].map((node) => [node.id, node])), [pages, nodes]);
  const titled = (id: string): string => marks.find((mark) => mark.id === id)?.title ?? id;
  const groups = lit
    ? new Map([['Hits', [...lit].flatMap((id) => byId.get(id) ?? [])]])
    : Map.groupBy(byId.values(), (node) => headingOf(node, kind));
  const proposed = lit ? [] : links.filter(({ state }) => state === 'proposed');

  return (
    <section aria-label="Outline" className={styles.outline} tabIndex={0}>
      {proposed.length > 0 && (
        <details>
          <summary>
            Proposed edges <small>{proposed.length}</small>
          </summary>
          <ul>
            {proposed.map((link) => (
              <li key={link.id}>
                <button type="button" aria-current={selected.includes(link.id)} onClick={() => onPick(link.id, false)}>
                  <span>
                    {titled(link.fromId)} <b>{linkWords(link).toLowerCase()}</b> {titled(link.toId)}
                  </span>
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
      {[...groups].map(([heading, members], index) => (
        <details key={heading} open={index === 0 || kind !== 'overview'}>
          <summary>
            <span className="truncate">{heading}</span> <small>{members.length}</small>
          </summary>
          <ul>
            {members.map((node) => (
              <li key={node.id}>
                <button type="button" aria-current={selected.includes(node.id)} onClick={() => onPick(node.id, false)}>
                  {'name' in node ? <PageIcon kind={node.kind} /> : <LevelIcon level={node.level} tier={node.tier} />}
                  <span dir="auto">{'name' in node ? node.name : titleOf(node)}</span>
                </button>
                {'preview' in node && (
                  <Checkbox
                    label={`Select ${titleOf(node)}`}
                    checked={selected.includes(node.id)}
                    onChange={() => onPick(node.id, true)}
                  />
                )}
              </li>
            ))}
          </ul>
        </details>
      ))}
    </section>
  );
}
