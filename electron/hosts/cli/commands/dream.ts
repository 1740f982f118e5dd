import type { Command } from 'commander';
import type { Dream, DreamEvent, DreamStats, Replay, Tally } from '#shared/api/dream.ts';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Cli } from '../cli.ts';
import { counted, dayAndTime, oneLine, table } from '../terminal.ts';

const PREVIEW_CHARS = 60;

function tallied(tally: Tally, noun: string): string {
  const fates =
    tally.proposed === 0 ? '' : ` (${tally.accepted} accepted, ${tally.rejected} rejected, ${tally.waiting} waiting)`;
  return counted(tally.proposed, noun) + fates;
}

function row({ id, startedAt, trigger, state, costUsd, candidates, edges }: Dream): string[] {
  return [
    id,
    dayAndTime(startedAt),
    trigger,
    state,
    `$${costUsd.toFixed(3)}`,
    `${tallied(candidates, 'candidate')}, ${tallied(edges, 'edge')}`,
  ];
}

function summary(dream: Dream): string {
  const alone =
    dream.madeBy === MADE_WITHOUT_MODEL &&
    'Made without a model: it only looked for near-duplicates and for links by similarity.';
  return [row(dream).join('  '), alone, dream.failure?.message].filter(Boolean).join('\n');
}

function statistics({ pressure, threshold, next, warning, dreams }: DreamStats): string {
  const signals = Object.entries(pressure.signals).map(([name, { amount, full, share }]) => [
    `  ${name}`,
    share.toFixed(2),
    `${Number(amount.toFixed(1))} of ${full}`,
  ]);
  return [
    `Pressure ${pressure.score.toFixed(2)} of ${threshold}\n${table(signals)}`,
    next.words,
    warning,
    table(dreams.map(row)) || 'No dreams yet.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function eventLine(event: DreamEvent, { blocks, proposals }: Replay): string {
  const inputs = event.blockIds.map((id) => `"${blocks[id]?.preview.slice(0, PREVIEW_CHARS) ?? id}"`);
  const proposal = proposals[event.proposalId ?? ''];
  const fate = proposal ? ` as ${proposal.id}, now ${proposal.state}` : '';
  switch (event.kind) {
    case 'drawn':
      return `${event.why}: ${inputs.join('')}`;
    case 'paired':
      return `${inputs.join(' + ')} (${event.similarity.toFixed(2)}) → ${event.related ? event.why : 'not related'}`;
    case 'clustered':
      return `a cluster of ${event.blockIds.length}`;
    case 'found':
      return `${event.finding.kind}: ${event.finding.text} (${event.finding.reason})`;
    case 'staged':
      return `${event.outcome}${fate}`;
    case 'linked':
      return `${inputs.join(` ${event.type} `)}: ${event.why} → ${event.outcome}${fate}`;
  }
}

function timeline(replay: Replay): string {
  const stages = replay.stages.map(({ stage, inputs, outputs, ms, costUsd }) => {
    const events = replay.events.filter((event) => event.stage === stage);
    const lines = events.map(
      (event) =>
        `  #${event.id} ${oneLine(eventLine(event, replay))}${event.causeIds.length > 0 ? `  ← #${event.causeIds.join(' #')}` : ''}`,
    );
    return [`${stage}: ${inputs} in, ${outputs} out, ${ms} ms, $${costUsd.toFixed(3)}`, ...lines].join('\n');
  });
  return [`${summary(replay.dream)}\nSeed ${replay.dream.seed}`, ...stages].join('\n\n');
}

export function addDream(program: Command, cli: Cli): void {
  const dream = program.command('dream').description('find what no single conversation shows');
  dream
    .command('run')
    .description('dream now')
    .action(async () => {
      const done = await cli.call('dream.run', {});
      cli.print(done, () => summary(done));
    });
  dream
    .command('stats')
    .description("recent dreams, and today's pressure")
    .action(async () => {
      const stats = await cli.call('dream.stats', {});
      cli.print(stats, () => statistics(stats));
    });
  dream
    .command('replay [id]')
    .description('an annotated timeline of a dream, by default the latest')
    .action(async (id: string | undefined) => {
      const replay = await cli.call('dream.replay', { id });
      cli.print(replay, () => timeline(replay));
    });
  dream
    .command('review')
    .description('the wake review, now')
    .action(async () => {
      const reviewed = await cli.call('dream.review', {});
      const rows = reviewed.proposals.map(({ id, state, advice, text }) => [
        id,
        state === 'pending' ? `advice: ${advice?.decision ?? 'none'}` : state,
        `${text} (${advice?.reason ?? ''})`,
      ]);
      cli.print(reviewed, () => table(rows) || 'Nothing is waiting that the agent may review.');
    });
}
