import { z } from 'zod';
import { anything, fieldAt, isObject, maybeFlag, maybeText, taggedSpans, wordsOf } from '../reading/format.ts';

const Result = z.object({
  type: z.literal('tool_result'),
  tool_use_id: maybeText,
  is_error: maybeFlag,
  content: anything,
});

const WRAPPERS = taggedSpans(
  'system-reminder',
  'reverie-memory',
  'command-(?:name|message)',
  'local-command-(?:stdout|stderr|caveat)',
  'task-notification',
  'ide_(?:opened_file|selection|diagnostics)',
  'bash-(?:input|stdout|stderr)',
  '[a-z-]+-hook',
);
/** On a line of its own: in the middle of a sentence, it is the user who is quoting the tag. */
const FROM_AGENTS = new RegExp(
  String.raw`(?<=(?:^|-message>)\s{0,8})${taggedSpans('(?:teammate|agent|cross-session|peer)-message', 'channel(?= source=)').source}`,
  'gm',
);
const RELAYED = /^\s*(Another Claude session|A (teammate|peer session)|The coordinator) sent a message[^\n]*:\s*\n/;
const RELAY_NOTICE = /^(IMPORTANT: )?This (came from another Claude session|is NOT from your user)[^]*/im;
const NOTICE =
  /^(\[Request interrupted|\w+ hook feedback:|Caveat: The messages below were generated|This session is being continued from a previous conversation|Base directory for this skill:)/;

const REFUSAL =
  /^(?:Error: )?(?:The user doesn['’]t want to|Permission for this tool use was denied)[^]{0,400}?(?:the user said|reason for the rejection):\s*([^]*)$/;
const NOT_TYPED = /^The user wants to clarify these questions[^]*|\n+Note: The user's next message may[^]*/;
const ANSWERED = /^(User has answered your questions?|Your questions have been answered|The user answered):/;
const NO_ANSWER = /^(\(no option selected\)|\[User did not answer)/;

export function isFromAgent(content: unknown): boolean {
  const text = wordsOf(content);
  return RELAYED.test(text) || text.search(FROM_AGENTS) >= 0;
}

/** What the user typed as a prompt, without what the app and other agents put around it. */
export function typedWords(content: unknown): string {
  const whole = wordsOf(content).replace(WRAPPERS, '');
  if (RELAYED.test(whole)) return '';
  const own = isFromAgent(whole) ? whole.replace(FROM_AGENTS, '').replace(RELAY_NOTICE, '') : whole;
  const text = own.replace(/<\/?command-args>/g, '').trim();
  return NOTICE.test(text) ? '' : text;
}

/** What the user typed to refuse a tool or to answer a question, which is recorded as that tool's result. */
export function wordsInResults(content: unknown, details: unknown, toolNames: Map<string, string>): string[] {
  return blocksOf(content, 'tool_result').flatMap((block) => {
    const result = Result.safeParse(block).data;
    const tool = toolNames.get(result?.tool_use_id ?? '') ?? 'AskUserQuestion';
    if (!result || (!result.is_error && tool !== 'AskUserQuestion')) return [];
    const text = wordsOf(result.content);
    const words = result.is_error
      ? [REFUSAL.exec(text)?.[1]?.replace(WRAPPERS, '').replace(NOT_TYPED, '')]
      : answersIn(text, details);
    return words.flatMap((each) =>
      typeof each === 'string' && each.trim() && !NO_ANSWER.test(each) ? [each.trim()] : [],
    );
  });
}

function answersIn(text: string, details: unknown): unknown[] {
  const answers = fieldAt(details, 'answers');
  if (isObject(answers)) {
    return Object.entries(answers).flatMap(([question, answer]) => [
      [answer]
        .flat()
        .filter((each) => typeof each === 'string')
        .join(', '),
      fieldAt(details, 'annotations', question, 'notes'),
    ]);
  }
  const quoted = ANSWERED.test(text) ? text.matchAll(/"="([^]{0,4000}?)"(?=, "|\. [A-Z]|\.?\s*$| user notes)/g) : [];
  return Array.from(quoted, ([, answer]) => answer);
}

export function blocksOf(content: unknown, type: string): Record<string, unknown>[] {
  return Array.isArray(content) ? content.filter(isObject).filter((block) => block.type === type) : [];
}
