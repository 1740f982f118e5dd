import { type Command, Option } from 'commander';
import type { Graph, GraphLink, GraphNode, SnapshotCursor, Stats } from '#shared/api/explore.ts';
import { Level, Tier } from '#shared/memory.ts';
import type { Cli } from '../cli.ts';
import { wholeNumber } from '../options.ts';
import { type Branch, counted, table, tree } from '../terminal.ts';

const BAR_WIDTH = 30;

function figure(count: number): string {
  return count.toLocaleString('en');
}

function histogram(weights: Stats['weights']): string {
  const tallest = Math.max(1, ...weights.map(({ stm, ltm }) => stm + ltm));
  const rows = weights.map(({ from, to, stm, ltm }) => [
    `${from.toFixed(1)}–${to.toFixed(1)}`,
    figure(stm),
    figure(ltm),
    '█'.repeat(Math.ceil(((stm + ltm) / tallest) * BAR_WIDTH)),
  ]);
  return table([['weight', 'stm', 'ltm'], ...rows]).replace(/ +$/gm, '');
}

function describeStats(stats: Stats): string {
  const { levels, tiers, levelsByTier, retired, edges, mostCited } = stats;
  const blocks = table([
    ['level', 'stm', 'ltm', 'total'],
    ...Level.options.map((level) => [
      level,
      ...[levelsByTier.stm[level], levelsByTier.ltm[level], levels[level]].map(figure),
    ]),
    ['total', ...[tiers.stm, tiers.ltm, stats.blocks].map(figure)],
  ]);
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .map(([name, count]) => `${figure(count)} ${name}`)
      .join(', ');
  const cited = table(mostCited.map(({ citations, id, preview }) => [`${citations}×`, id, preview]));
  const rest = table([
    ['edges', listed(edges)],
    ['retired', listed(retired)],
    ['to review', counted(stats.pendingProposals, 'proposal')],
    ['dream bucket', counted(stats.dreamBucket, 'proposal')],
    ['not yet embedded', counted(stats.unembedded, 'block')],
  ]);
  return [blocks, histogram(stats.weights), cited && `most cited\n${cited}`, rest].filter(Boolean).join('\n\n');
}

function arrow({ type, state, citations }: GraphLink, outward: boolean): string {
  const notes = [state !== 'approved' && state, citations > 0 && `cited ${citations}×`].filter(Boolean).join(', ');
  return `${outward ? `${type} →` : `← ${type}`}${notes && ` (${notes})`}`;
}

function line({ id, status, preview }: GraphNode): string {
  return `${id}${status === 'active' ? '' : ` [${status}]`}  ${preview}`;
}

/** Each link is printed once. A block is opened where it is nearest the root, and only named elsewhere. */
function describeGraph({ nodes, links, omitted }: Graph): string {
  const branches = new Map(nodes.map((node): [string, Branch] => [node.id, { label: line(node), children: [] }]));
  const opened = new Set<string>();
  const unprinted = new Set(links);
  for (const [id, branch] of branches) {
    opened.add(id);
    for (const link of unprinted) {
      if (link.fromId !== id && link.toId !== id) continue;
      unprinted.delete(link);
      const otherId = link.fromId === id ? link.toId : link.fromId;
      const other = opened.has(otherId) ? undefined : branches.get(otherId);
      const label = `${arrow(link, link.fromId === id)} ${other?.label ?? otherId}`;
      branch.children.push({ label, children: other?.children ?? [] });
      opened.add(otherId);
    }
  }
  const [root] = branches.values();
  const leftOut = omitted > 0 && `At least ${counted(omitted, 'more block')} left out.`;
  return [root && tree(root), links.length === 0 && 'No edges.', leftOut].filter(Boolean).join('\n');
}

async function render(cli: Cli, tier: Tier): Promise<void> {
  let markdown = '';
  let after: SnapshotCursor | undefined;
  do {
    const part = await cli.call('memory.render', { tier, after });
    if (cli.json()) markdown += part.markdown;
    else cli.write(part.markdown);
    after = part.next ?? undefined;
  } while (after);
  if (cli.json()) cli.print({ tier, markdown }, () => markdown);
}

export function addExplore(memory: Command, cli: Cli): void {
  memory
    .command('stats')
    .description('blocks by tier and level, weights, the most cited, edges and backlogs')
    .action(async () => {
      const stats = await cli.call('memory.stats', {});
      cli.print(stats, () => describeStats(stats));
    });
  memory
    .command('graph <id>')
    .description("a block's edges, as a tree")
    .option('--depth <steps>', 'how far to follow them', wholeNumber, 2)
    .option('--sources', 'also follow what it came from, and what came from it')
    .action(async (id: string, { depth, sources }: { depth: number; sources?: boolean }) => {
      const graph = await cli.call('memory.graph', { id, depth, sources });
      cli.print(graph, () => describeGraph(graph));
    });
  memory
    .command('render')
    .description('a read-only Markdown snapshot, in a stable order')
    .addOption(new Option('--tier <tier>', 'which memory').choices(Tier.options).default('ltm'))
    .action(({ tier }: { tier: Tier }) => render(cli, tier));
}
