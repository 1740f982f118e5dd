import type { Command } from 'commander';
import type { Inspection, TraceNode } from '#shared/api/memory.ts';
import { factDay, isoDay } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { type Branch, counted, oneLine, table, tree } from '../terminal.ts';

function span(from: number | null, until: number | null): string {
  return [from !== null && `from ${factDay(from)}`, until !== null && `until ${factDay(until)}`]
    .filter(Boolean)
    .join(' ');
}

function inspection({ block, weight, edgesIn, edgesOut, versions }: Inspection): string {
  const facts = [
    ['kind', [...new Set([block.tier, block.level, block.type, block.status])].join(', ')],
    ['scope', block.scope ?? 'everywhere'],
    ['said by', block.speaker ?? block.role ?? ''],
    ['made by', block.madeBy ?? ''],
    ['date', isoDay(block.createdAt, block.utcOffset)],
    ['held', span(block.validFrom, block.validUntil)],
    ['believed', span(block.believedFrom, block.believedUntil)],
    ['weight', `${weight.toFixed(2)}, ${counted(block.citations, 'citation')}`],
  ];
  const edges = [
    ...edgesOut.map((edge) => ({ ...edge, arrow: '→' })),
    ...edgesIn.map((edge) => ({ ...edge, arrow: '←' })),
  ];
  return [
    `${block.id}\n${block.text}`,
    table(facts.filter(([, value]) => value)),
    edges.length > 0 &&
      `Edges\n${table(edges.map(({ arrow, type, state, citations, other }) => [`${arrow} ${type}`, state, counted(citations, 'citation'), other.id, other.preview]))}`,
    versions.length > 0 &&
      `Versions\n${table(versions.map(({ version, at, by, level, status, text }) => [version, isoDay(at), by ?? '', level, status, text]))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function branch(node: TraceNode): Branch {
  const who = node.speaker ?? node.role;
  const quote = node.quote === null ? '' : `\n  quoted: "${oneLine(node.quote)}"`;
  const omitted = node.omitted > 0 ? [{ label: `and ${node.omitted} more`, children: [] }] : [];
  const own = node.sources.length === 0 && node.madeBy === 'user' ? [{ label: 'your own words', children: [] }] : [];
  return {
    label: `${node.id}  ${node.level}  ${isoDay(node.createdAt)}  ${who ? `${who}: ` : ''}${node.preview}${quote}`,
    children: [...node.sources.map(branch), ...omitted, ...own],
  };
}

export function addInspect(memory: Command, cli: Cli): void {
  memory
    .command('inspect <id>')
    .description('one block, with its edges and versions')
    .action(async (id: string) => {
      const found = await cli.call('memory.inspect', { id });
      cli.print(found, () => inspection(found));
    });
  memory
    .command('trace <id>')
    .description('its chain of sources, down to the messages')
    .action(async (id: string) => {
      const root = await cli.call('memory.trace', { id });
      cli.print(root, () => tree(branch(root)));
    });
}
