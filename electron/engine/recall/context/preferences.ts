import type { Block } from '#shared/memory.ts';
import { type Audience, knowledgeByPreference } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import type { Ranked } from '../ranking/rank.ts';

/** How many memories are looked at, and how many of them are offered. */
export const BY_MEANING = { read: 50, offered: 3 } as const;
const BY_FORM = { read: 1000, offered: 8, facts: 4 } as const;
/** The least closeness that is worth offering, and what being a preference adds to a memory's. */
const CLOSENESS = { least: 0.29, ofPreference: 0.17 } as const;

const USER = String.raw`(?:\bI|^(?:the )?user)`;
const ADVERB = String.raw`(?: (?:\w+ly|also|always|still|do|much))?`;
const IS = String.raw`(?:['’]m| am| is) (?!\w+ing\b)`;
const LIKES = String.raw` (?:like|love|enjoy|prefer|hate|dislike|eat|drink|(?:do|does)(?:n['’]?t| not))s?\b`;
const AVOIDS = String.raw` (?:avoids?|never|can['’]?t|cannot|must(?:n['’]t| not))\b|\b[^.]{0,30}\b(?:allerg|intoleran)`;
const RESTRICTION = new RegExp(`${USER}${ADVERB}(?:${AVOIDS})`, 'i');
const TASTE = new RegExp(`${USER}${ADVERB}(?:${IS}|${LIKES})|\\bmy favou?rite\\b`, 'i');

const isRestriction = ({ text }: Block): boolean => RESTRICTION.test(text);

/** What the user is, likes, avoids or cannot have is a standing preference, whatever type it was given. */
function isPreference(block: Block): boolean {
  return block.type === 'preference' || isRestriction(block) || TASTE.test(block.text);
}

/** A request for suggestions seldom names what it should heed, so less is asked of the few memories closest to it. */
export function closestPreferences(memories: readonly Ranked[]): Ranked[] {
  return memories
    .map((hit) => ({ hit, closeness: hit.closeness + (isPreference(hit.block) ? CLOSENESS.ofPreference : 0) }))
    .filter(({ closeness }) => closeness >= CLOSENESS.least)
    .sort((a, b) => b.closeness - a.closeness)
    .slice(0, BY_MEANING.offered)
    .map(({ hit }) => hit);
}

/**
 * With no model, nothing ties "cook" to "vegetarian", so such a request gets the standing preferences: first what the user
 * cannot have, which costs the most to overlook. The newest facts are a last resort.
 */
export function standingPreferences(ctx: Context, audience: Audience, foundNothing: boolean): Block[] {
  const memories = knowledgeByPreference(ctx, audience, BY_FORM.read);
  const preferences = memories
    .filter(isPreference)
    .sort((a, b) => Number(isRestriction(b)) - Number(isRestriction(a)) || b.seq - a.seq);
  if (preferences.length > 0 || !foundNothing) return preferences.slice(0, BY_FORM.offered);
  return memories.filter(({ type }) => type === 'fact').slice(0, BY_FORM.facts);
}
