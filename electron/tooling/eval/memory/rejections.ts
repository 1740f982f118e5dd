import { draftOf } from '#shared/proposal.ts';
import { DAY } from '#shared/time.ts';
import { ANY_JOB } from '../../../engine/data/index.ts';
import type { Context } from '../../../engine/kernel/index.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { decide, judgeRewordings, propose } from '../../../engine/review/index.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { selectProposals } from '../../../testing/sql.ts';
import { consolidateAll, inFreshStore } from '../fresh-store.ts';

/** Model-written: a rejected memory, a message that says it in other words, and one with another fact on its subject. */
export const CASES = [
  {
    rejected: 'The user is afraid of flying.',
    reworded: 'Planes terrify me, I always get scared on board.',
    different: 'Spiders terrify me, always have.',
  },
  {
    rejected: 'The user works night shifts at a hospital.',
    reworded: 'My job at the hospital is all nights.',
    different: 'My wife is on days at the hospital.',
  },
  {
    rejected: 'The user cannot eat gluten.',
    reworded: 'I have to stay off gluten, by the way.',
    different: 'Shellfish is off limits for me.',
  },
  {
    rejected: 'The user owns a red bicycle.',
    reworded: 'My bike is the red one.',
    different: 'My bike has a child seat on the back.',
  },
  {
    rejected: 'The user prefers short answers.',
    reworded: 'Keep replies brief, I always like that better.',
    different: 'I always want code examples in answers.',
  },
  {
    rejected: 'The user is learning Japanese.',
    reworded: 'I study Japanese in the evenings.',
    different: "I've started studying Korean.",
  },
  {
    rejected: "The user's mother lives in Leeds.",
    reworded: "Mum's based in Leeds.",
    different: 'Mum was born in Leeds, you know.',
  },
  {
    rejected: 'The user goes running every morning.',
    reworded: 'I start every day with a run.',
    different: 'Every Sunday I go for a swim.',
  },
  {
    rejected: 'The project uses PostgreSQL for storage.',
    reworded: 'All our data is stored in PostgreSQL.',
    different: 'We cache everything in Redis.',
  },
  {
    rejected: 'The user dislikes coriander.',
    reworded: "I can't stand coriander.",
    different: 'I grow coriander on my balcony.',
  },
  { rejected: 'The user has two children.', reworded: "I'm a parent of two kids.", different: 'I have two dogs.' },
  {
    rejected: 'The user is saving up to buy a house.',
    reworded: "I'm putting money aside for a home of my own.",
    different: "I'm saving up for a piano.",
  },
  { rejected: 'O utilizador não bebe álcool.', reworded: 'Evito bebidas alcoólicas.', different: 'Não bebo café.' },
  {
    rejected: 'Der Nutzer spielt seit Jahren Geige.',
    reworded: 'Ich bin seit vielen Jahren Geiger.',
    different: 'Ich spiele seit Jahren Schach.',
  },
  {
    rejected: 'El usuario trabaja desde casa.',
    reworded: 'Yo teletrabajo siempre.',
    different: 'Trabajo todos los sábados.',
  },
  { rejected: '用户对花生过敏。', reworded: '我吃花生会过敏。', different: '我对猫毛过敏。' },
];
const CONVERSATIONS = 4;

export interface Rejections {
  cases: number;
  heldBack: number;
  differentProposed: number;
  lines: string[];
}

function rejectAll(ctx: Context): void {
  const note = CASES.map(({ rejected }) => rejected).join(' ');
  const [source] = pastConversation(ctx, [{ role: 'document', text: note }]).messages;
  for (const { rejected: text } of CASES) {
    const sources = [{ blockId: source?.id ?? '', quote: text }];
    const made = propose(ctx, {
      change: { kind: 'create', draft: draftOf({ text }) },
      origin: 'import',
      madeBy: 'eval',
      sources,
    });
    if (made.outcome === 'proposed') decide(ctx, made.id, { decision: 'reject', by: 'user' });
  }
}

/** Older conversations are read after the rejections, as from an import, so nothing in them is said anew. */
async function proposedFrom(rig: Rig, rejecting: boolean): Promise<Set<string>> {
  const { ctx } = rig;
  if (rejecting) rejectAll(ctx);
  const said = CASES.flatMap(({ reworded, different }) => [reworded, different]);
  // A case's two messages go to different conversations, so that neither hints at the other.
  const groups = Map.groupBy(said, (_, index) => (index + Math.floor(index / CONVERSATIONS)) % CONVERSATIONS);
  const messages = Array.from(groups).flatMap(([group, texts]) => {
    const turns = texts.flatMap((text) => [text, 'I see.']);
    const createdAt = ctx.clock.now() - (CONVERSATIONS - group) * DAY;
    return pastConversation(ctx, turns, { createdAt, capture: 'background' }).messages;
  });
  await consolidateAll(rig);

  const quoted = selectProposals(ctx, `state = 'pending'`).flatMap(({ sources }) =>
    sources.map(({ blockId }) => blockId),
  );
  return new Set(messages.filter(({ id }) => quoted.includes(id)).map(({ text }) => text));
}

/** A rewording was held back only if it is proposed where nothing has been rejected: a model that says nothing holds back nothing. */
export async function playRejections(model: LanguageModel): Promise<Rejections> {
  const [proposed, control] = await Promise.all([
    inFreshStore({ model }, (rig) => proposedFrom(rig, true)),
    inFreshStore({ model }, (rig) => proposedFrom(rig, false)),
  ]);
  const unseen = CASES.filter(({ reworded }) => !control.has(reworded) && !proposed.has(reworded));
  const again = CASES.filter(({ reworded }) => proposed.has(reworded));
  const lost = CASES.filter(({ different }) => !proposed.has(different));
  return {
    cases: CASES.length,
    heldBack: CASES.length - again.length - unseen.length,
    differentProposed: CASES.length - lost.length,
    lines: [
      '',
      '## rejections',
      ...again.map(({ reworded }) => `AGAIN  ${reworded}`),
      ...unseen.map(({ reworded }) => `UNSEEN ${reworded}`),
      ...lost.map(({ different }) => `MISSED ${different}`),
    ],
  };
}

/** The same statements as a client or an imported note would propose them, to the model that judges those. */
export function judgeRejections(model: LanguageModel): Promise<Rejections> {
  return inFreshStore({ model }, async ({ ctx }) => {
    rejectAll(ctx);
    // Sorted, so that their order says nothing.
    const texts = CASES.flatMap(({ reworded, different }) => [reworded, different]).sort();
    const same = await judgeRewordings(
      ctx,
      ANY_JOB,
      texts.map((text) => draftOf({ text })),
    );
    const held = new Set(Array.from(same.keys(), ({ text }) => text));
    const again = CASES.filter(({ reworded }) => !held.has(reworded));
    const lost = CASES.filter(({ different }) => held.has(different));
    return {
      cases: CASES.length,
      heldBack: CASES.length - again.length,
      differentProposed: CASES.length - lost.length,
      lines: [
        '',
        '## rejections, from outside',
        ...again.map(({ reworded }) => `AGAIN  ${reworded}`),
        ...lost.map(({ different }) => `MISSED ${different}`),
      ],
    };
  });
}
