import type { ReactNode } from 'react';
import { EdgeType } from '#shared/memory.ts';
import { LevelIcon, PAGE_KINDS } from '../../ui/index.ts';
import { LINK_LOOKS } from './canvas/look.ts';
import styles from './graph.module.css';
import { isTree, kindOf, type Picture } from './picture.ts';

const ORDER = ['Core', 'Knowledge', 'Note', 'Episode', 'Conversation', 'Message'];

function Line({ token, dashed, children }: { token: string; dashed?: boolean; children: string }): ReactNode {
  return (
    <li>
      <i style={{ borderColor: `var(${token})`, borderStyle: dashed ? 'dashed' : 'solid' }} />
      {children}
    </li>
  );
}

/** Only what is in the picture. */
export function Legend({ picture: { kind, pages, nodes, links } }: { picture: Picture }): ReactNode {
  const examples = new Map(nodes.map((node) => [kindOf(node), node]));
  return (
    <ul
      aria-label="Legend"
      title={kind === 'pages' ? 'Larger is better known.' : 'Larger is more cited. Paler has faded.'}
      className={styles.legend}
    >
      {Object.entries(PAGE_KINDS)
        .filter(([name]) => pages.some((page) => page.kind === name))
        .map(([name, { label, token }]) => (
          <li key={name}>
            <b style={{ background: `var(${token})` }} />
            {label}
          </li>
        ))}
      {pages.some(({ known }) => known?.memories === 0) && (
        <li>
          <b data-hollow />
          Nothing approved yet
        </li>
      )}
      {ORDER.map((name) => {
        const node = examples.get(name);
        return (
          node && (
            <li key={name}>
              <LevelIcon level={node.level} tier={node.tier} size={11} decorative />
              {name}
            </li>
          )
        );
      })}
      {EdgeType.options
        .filter((type) => links.some((link) => link.type === type))
        .map((type) => (
          <Line key={type} token={LINK_LOOKS[type].token}>
            {type}
          </Line>
        ))}
      {links.some(({ state }) => state === 'proposed') && (
        <Line token="--text-faint" dashed>
          proposed
        </Line>
      )}
      {isTree(kind) && links.some(({ type, reason }) => type === 'source' && reason !== null) && (
        <Line token="--starlight">quoted</Line>
      )}
    </ul>
  );
}
