import type { ReviewGroup } from '#shared/api/pages.ts';
import type { HistoryEntry, ProposalDetail, Turn } from '#shared/api/review.ts';
import { type Draft, draftsOf, type Proposal, spelledOut, staysBeside } from '#shared/proposal.ts';
import { isoDay, isoInstant } from '#shared/time.ts';
import { oneLine, table } from '../terminal.ts';

const LINE_CHARS = 100;

export function shortLine(text: string): string {
  const line = oneLine(text);
  return line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS - 1).toWellFormed()}…` : line;
}

function indented(text: string): string {
  return text.replace(/^/gm, '    ');
}

/** In $EDITOR, a line of three dashes splits a proposal. */
export function joinParts(drafts: readonly Draft[]): string {
  return drafts.map((draft) => draft.text).join('\n---\n');
}

export function splitParts(text: string): string[] {
  return text
    .split(/^ *--- *$/m)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function queueText(proposals: readonly Proposal[]): string {
  return table(
    proposals.map(({ id, kind, origin, text, stale, warnings, private: isPrivate }) => [
      id,
      kind,
      origin,
      `${stale ? '(out of date) ' : ''}${isPrivate ? '(private) ' : ''}${shortLine(text)}${warnings.map((warning) => ` (${warning})`).join('')}`,
    ]),
  );
}

export function groupsText(groups: readonly ReviewGroup[]): string {
  return groups
    .map(({ key, title, page, proposals, total }) => {
      const heading = `${title}${page?.which ? ` (${page.which})` : ''}: ${total}, --page ${key}`;
      const more = total > proposals.length ? `\nand ${total - proposals.length} more` : '';
      return `${heading}\n${indented(queueText(proposals) + more)}`;
    })
    .join('\n\n');
}

export function historyText(entries: readonly HistoryEntry[]): string {
  return table(
    entries.map(({ verdict, proposal, before, after }) => [
      isoInstant(verdict.at),
      verdict.id,
      proposal.kind,
      `${verdict.decision === 'approve' ? 'approved' : 'rejected'} by ${verdict.by}${verdict.undoneBy === null ? '' : ', undone'}`,
      [...new Set([before.join(' + '), after.join(' + ') || proposal.text])].filter(Boolean).map(shortLine).join(' → '),
    ]),
  );
}

function turnText({ id, role, level, speaker, createdAt, utcOffset, text, quote, cited }: Turn): string {
  const heading = `${cited ? '>' : ' '} ${speaker ?? role ?? level}, ${isoDay(createdAt, utcOffset)}, ${id}`;
  return `${heading}\n${indented(quote === null ? text : text.replace(quote, () => `«${quote}»`))}`;
}

export function detailText({
  proposal,
  passages,
  targets,
  displaced,
  rejections,
  appliesAt,
  verdicts,
}: ProposalDetail): string {
  const { id, kind, state, origin, madeBy, createdAt, reason, change, edits, stale, advice } = proposal;
  const drafts = draftsOf(proposal);
  const replaces = change.kind === 'revise' && change.supersedes;
  const verb = kind === 'link' ? 'Links' : replaces ? 'Replaces' : 'Changes';
  return [
    `${id}: ${kind}, ${state}, version ${proposal.version}\nProposed ${isoDay(createdAt)} (${origin}) by ${madeBy}`,
    drafts.length > 0 ? drafts.map(spelledOut).join('\n') : proposal.text,
    proposal.private && 'Private: no other program is given it.',
    ...proposal.warnings,
    edits && 'draft' in change && `As proposed:\n${indented(change.draft.text)}`,
    ...targets.map(
      (target) => `${staysBeside(proposal, target) ? 'Leaves' : verb} ${target.id}:\n${indented(target.text)}`,
    ),
    ...displaced.map((block) => `Moves ${block.id} out of core:\n${indented(block.text)}`),
    ...rejections.map(
      ({ text, reason: why, at }) =>
        `Like one that was rejected on ${isoDay(at)}${why ? ` (${why})` : ''}:\n${indented(text)}`,
    ),
    stale && `What it would change has changed since. To see it against that: reverie proposals update ${id}`,
    reason && `Why: ${reason}`,
    advice && `Advice: ${advice.decision}. ${advice.reason}${advice.edit ? `\n${indented(advice.edit.text)}` : ''}`,
    appliesAt !== null && `That advice applies at ${isoInstant(appliesAt)}, unless you decide first.`,
    ...passages.map(
      ({ title, turns }) => `From ${title === null ? 'memory' : `"${title}"`}:\n${turns.map(turnText).join('\n')}`,
    ),
    verdicts.length > 0 && historyText(verdicts),
  ]
    .filter(Boolean)
    .join('\n\n');
}
