import type { ElementDefinition, StylesheetJson } from 'cytoscape';
import { Level } from '#shared/memory.ts';
import { LEVELS, PAGE_KINDS, tokenValue } from '../../../ui/index.ts';
import type { Link } from '../atlas.ts';
import { isTree, type Picture } from '../picture.ts';

export const LINK_LOOKS = {
  related: { token: '--text-faint', arrow: 'none' },
  supports: { token: '--success', arrow: 'triangle' },
  contradicts: { token: '--danger', arrow: 'tee' },
  supersedes: { token: '--warning', arrow: 'diamond' },
  causes: { token: '--accent', arrow: 'vee' },
  source: { token: '--level-message', arrow: 'none' },
  page: { token: '--text-faint', arrow: 'none' },
} as const satisfies Record<Link['type'], unknown>;

/** So that a memory which has faded right away can still be found. */
const LEAST_OPACITY = 0.35;

/** Of the line between two pages, which grows with what they share. */
const MOST_WIDTH = 4;

/** Among so many links, and from so far, an arrowhead is a speck, and most of the work of drawing. */
const DISTANT = { links: 200, zoom: 0.6 } as const;

export function isDistant({ links }: Picture, zoom: number): boolean {
  return links.length > DISTANT.links && zoom < DISTANT.zoom;
}

export function elementsOf({ kind, marks, links }: Picture, distant: boolean): ElementDefinition[] {
  const quoted = (link: Link): boolean => link.type === 'source' && link.reason !== null;
  return [
    ...marks.map(({ id, x, y, level, diameter, token, strength, hollow, retired }) => ({
      group: 'nodes' as const,
      position: { x, y },
      data: {
        ...{ id, level, token, hollow, retired },
        size: diameter,
        strength: LEAST_OPACITY + (1 - LEAST_OPACITY) * Math.round(strength * 10) * 0.1,
      },
    })),
    ...links.map((link) => ({
      group: 'edges' as const,
      classes: distant ? 'distant' : '',
      data: {
        id: link.id,
        source: link.fromId,
        target: link.toId,
        type: link.type,
        state: link.state,
        width: Math.min(MOST_WIDTH, 0.4 + 0.7 * Math.sqrt(link.citations)),
        branch: isTree(kind) && link.type === 'source',
        quoted: isTree(kind) && quoted(link),
      },
    })),
  ];
}

/** Read from the theme as it is now. */
export function stylesheet(): StylesheetJson {
  return [
    {
      selector: 'node',
      style: {
        width: 'data(size)',
        height: 'data(size)',
        'background-opacity': (node) => Number(node.data('strength')),
        'overlay-opacity': 0,
      },
    },
    ...Level.options.map((level) => ({ selector: `node[level = "${level}"]`, style: { shape: LEVELS[level].shape } })),
    ...[...Object.values(LEVELS), ...Object.values(PAGE_KINDS)].map(({ token }) => ({
      selector: `node[token = "${token}"]`,
      style: { 'background-color': tokenValue(token), 'border-color': tokenValue(token) },
    })),
    { selector: 'node[level = "core"]', style: { 'border-width': 1, 'border-join': 'round', 'background-opacity': 1 } },
    { selector: 'node[?hollow]', style: { 'background-opacity': 0, 'border-width': 1.8 } },
    {
      selector: 'node[?retired]',
      style: {
        'background-opacity': 0.15,
        'border-width': 1.5,
        'border-style': 'dotted',
        'border-color': tokenValue('--text-faint'),
      },
    },
    {
      selector: 'edge',
      style: { width: 1.4, 'curve-style': 'bezier', 'line-opacity': 0.55, 'arrow-scale': 0.8, 'overlay-opacity': 0 },
    },
    ...Object.entries(LINK_LOOKS).map(([type, { token, arrow }]) => {
      const colour = tokenValue(token);
      return {
        selector: `edge[type = "${type}"]`,
        style: { 'line-color': colour, 'target-arrow-color': colour, 'target-arrow-shape': arrow },
      };
    }),
    { selector: 'edge.distant', style: { 'curve-style': 'haystack', 'target-arrow-shape': 'none' } },
    { selector: 'edge[type = "source"]', style: { width: 1, 'line-opacity': 0.25, 'curve-style': 'haystack' } },
    {
      selector: 'edge[type = "page"]',
      style: { width: 'data(width)', 'line-opacity': 0.3, 'curve-style': 'straight' },
    },
    {
      selector: 'edge[?branch]',
      style: { 'curve-style': 'round-taxi', 'taxi-direction': 'rightward', 'taxi-turn': '50%', 'line-opacity': 0.45 },
    },
    {
      selector: 'edge[?quoted]',
      style: { width: 2, 'line-opacity': 0.9, 'line-color': tokenValue('--starlight'), 'z-index': 1 },
    },
    {
      selector: 'edge[state = "proposed"]',
      style: { 'line-style': 'dashed', 'line-dash-pattern': [7, 5], 'line-opacity': 0.8 },
    },
    { selector: 'edge[state = "rejected"]', style: { 'line-style': 'dotted', 'line-opacity': 0.4 } },
    { selector: 'edge.near', style: { width: 2, 'line-opacity': 0.85 } },
    { selector: '.faded', style: { opacity: 0.13 } },
  ];
}
