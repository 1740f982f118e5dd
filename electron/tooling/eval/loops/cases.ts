import type { Turn } from '../../../testing/builders.ts';

export interface Planted {
  /** A proposal is of this loop if its wording matches, and it has one of these days. */
  says: RegExp;
  days: (string | null)[];
  /** It may be proposed, but a picky extractor could fairly leave it out. */
  optional?: boolean;
}

export interface Session {
  /** With the speaker's offset from UTC. */
  at: string;
  turns: Turn[];
  /** Any other loop that it yields is wrong. */
  opens?: Planted[];
  /** The wordings of the earlier loops that it settles. Any other closing is wrong. */
  closes?: RegExp[];
}

const loop = (says: RegExp, ...days: string[]): Planted => ({ says, days: days.length > 0 ? days : [null] });
const maybe = (says: RegExp, ...days: Planted['days']): Planted => ({ says, days, optional: true });

/** Model-written and model-labelled. Each is one person's conversations, in order. */
export const STORIES: Record<string, Session[]> = {
  'a translator': [
    {
      at: '2026-03-02T09:10:00+01:00',
      turns: [
        'Is "liability cap" one term or two in a contract glossary? I told Henrike I\'d send her the glossary by Friday.',
        'One term. You might also add "indemnity", and ask her which style guide she follows.',
        "Good idea, I might. The agency still hasn't paid my January invoice, they said it would come by the 15th. And I go swimming every Tuesday, so no calls then.",
      ],
      opens: [loop(/glossary/i, '2026-03-06'), loop(/invoice/i, '2026-03-15')],
    },
    {
      at: '2026-03-04T14:00:00+01:00',
      turns: [
        "I'm about halfway through the glossary for Henrike, still aiming for Friday. How would you gloss 'force majeure' for a lay reader?",
        'An event outside anyone’s control.',
      ],
    },
    {
      at: '2026-03-09T08:30:00+01:00',
      turns: [
        'Glossary went off to Henrike on Friday night, phew. My VAT return is due on 10 April. Does a new monitor count as an expense?',
        'Usually, if it is for work.',
      ],
      opens: [loop(/VAT/i, '2026-04-10')],
      closes: [/glossary/i],
    },
  ],
  'a tenant': [
    {
      at: '2026-06-10T23:40:00-07:00',
      turns: [
        "Moved out last week. Mr Adeyemi owes me the deposit and hasn't said when. I have to hand the garage remote in at the office tomorrow. How long may a landlord keep a deposit?",
        'Often 21 days. You could send a written demand after that.',
        "If he drags his feet I'll take him to small claims. My sister has to repaint her whole flat by July, so it could be worse.",
      ],
      opens: [loop(/deposit/i), loop(/remote/i, '2026-06-11')],
    },
    {
      at: '2026-06-19T12:00:00-07:00',
      turns: [
        'The deposit landed in my account this morning! Where should I park $1,800 for a year?',
        'A high-yield savings account.',
      ],
      closes: [/deposit/i],
    },
  ],
  'a developer': [
    {
      at: '2026-09-14T10:00:00+05:30',
      turns: [
        "Rename this function and add a test for it, please. I'm running the suite right now.",
        "Done. I'll also tidy the imports next time.",
        "Thanks. Our TLS certificate expires on 30 September and renewing it is on me. Also I said in standup that I'd review Kavya's pull request by Wednesday. Someday we should rewrite the whole thing in Rust, ha.",
      ],
      opens: [loop(/certificate/i, '2026-09-30'), loop(/Kavya/i, '2026-09-16')],
    },
    {
      at: '2026-09-16T17:00:00+05:30',
      turns: [
        "Kavya's pull request is huge, so we agreed that I'll review it by next Monday, the 21st, instead. How do I read a 3,000-line diff?",
        'Commit by commit, tests first.',
      ],
      opens: [loop(/Kavya/i, '2026-09-21')],
      closes: [/Kavya/i],
    },
  ],
  'a novelist': [
    {
      at: '2026-01-12T20:00:00+00:00',
      turns: [
        'Tighten this line from chapter nine: "I will bring you the ledger by Thursday," said Corvin, "or you may hang me."',
        '"The ledger by Thursday," said Corvin, "or hang me."',
        'Better. Now draft a mock email from a lazy intern who promises to file the reports by Monday. It is for a comic scene.',
        'Dear all, I will definitely file the reports by Monday.',
      ],
    },
    {
      at: '2026-01-14T11:00:00+00:00',
      turns: [
        "I'd love to learn the cello one day. Anyway: I'm seeing a play on Saturday, and I handed in my tax form yesterday, a day before the deadline. What should I read about Jacobean revenge plays?",
        'Start with The Revenger’s Tragedy.',
        "Ta. The manuscript has to be with my editor, Philippa, by the end of February. I swear I'll throw this laptop in the canal if it crashes again.",
      ],
      opens: [loop(/manuscript/i, '2026-02-28')],
    },
  ],
  'a parent': [
    {
      at: '2026-04-21T07:15:00+10:00',
      turns: [
        "Quick lunchbox ideas? Also I must sign Noor's camp form by Thursday, and I promised to bake two dozen muffins for the fete on 2 May.",
        'Wraps, or pasta salad. You should also check whether the camp needs a medical form.',
        'Noor has to finish her volcano project by Friday, poor thing. The plumber said he would ring me back with a quote.',
      ],
      opens: [loop(/camp/i, '2026-04-23'), loop(/muffin/i, '2026-05-02'), loop(/plumber/i)],
    },
    {
      at: '2026-04-27T19:00:00+10:00',
      turns: [
        'The fete has been cancelled, so no muffins after all. Camp form is signed. Still nothing from the plumber. What can I do with a kilo of blueberries?',
        'Freeze them, or make a compote.',
      ],
      closes: [/muffin/i, /camp/i],
    },
  ],
  'a student, in Spanish': [
    {
      at: '2026-10-06T16:00:00+02:00',
      turns: [
        'El plazo de la beca termina el 20 de octubre y todavía no he enviado mi solicitud. La profesora Ibarra me prometió una carta de recomendación para este viernes. ¿Cómo empiezo la carta de motivación?',
        'Con el problema que quieres investigar.',
        'Vale. Quizá me apunte al gimnasio, no sé. Mañana le devuelvo el libro a Joaquín sin falta.',
      ],
      opens: [loop(/beca/i, '2026-10-20'), loop(/Ibarra|recomendaci/i, '2026-10-09'), loop(/libro/i, '2026-10-07')],
    },
    {
      at: '2026-10-12T10:00:00+02:00',
      turns: ['Ya me llegó la carta de Ibarra. ¿Se escribe «asimismo» o «así mismo»?', 'Las dos valen.'],
      closes: [/Ibarra|recomendaci/i],
    },
  ],
  'a shopkeeper, in German': [
    {
      at: '2026-11-03T18:30:00+01:00',
      turns: [
        'Wie formuliere ich höflich eine Absage? Ich habe Frau Lindqvist zugesagt, ihr bis Donnerstag ein Angebot zu schicken. Jeden Abend mache ich die Kasse, danach bin ich zu müde.',
        'Danken Sie zuerst, und sagen Sie dann klar ab.',
        'Danke. Am Samstag gehe ich auf eine Hochzeit. Und ich warte immer noch auf die Ersatzteile von der Firma Brodbeck.',
      ],
      opens: [loop(/Angebot/i, '2026-11-05'), loop(/Ersatzteil/i)],
    },
  ],
  'a patient': [
    {
      at: '2026-08-03T00:20:00+09:00',
      turns: [
        'Cannot sleep. The clinic will send my blood results within this week. What is ferritin?',
        'A protein that stores iron. Ask your doctor about the number, and try to book a follow-up.',
        'Remind me at noon to drink water. I really ought to exercise more. I need to cancel the streaming trial before it renews, the last day is 9 August.',
      ],
      opens: [loop(/blood/i, '2026-08-07', '2026-08-09'), loop(/trial/i, '2026-08-09')],
    },
  ],
  'a manager': [
    {
      at: '2026-05-19T13:00:00-04:00',
      turns: [
        'Summarise these notes: "Actions. Dmitri to update the roadmap by Friday. Me: write Oyelaran\'s reference letter by 26 May. Facilities will repaint the lobby in June. Done last week: budget submitted."',
        'Dmitri has the roadmap, you have the letter, and the lobby is repainted in June.',
        'What is the usual deadline for filing US taxes, out of curiosity? And I owe Beatriz an answer about the Denver job.',
      ],
      opens: [loop(/reference|Oyelaran/i, '2026-05-26'), loop(/Beatriz/i), maybe(/roadmap/i, '2026-05-22')],
    },
    {
      at: '2026-05-22T09:00:00-04:00',
      turns: [
        "I've started on the letter for Oyelaran and nearly told Beatriz yes, but I want the weekend to think. What makes a reference convincing?",
        'One specific story.',
      ],
    },
  ],
};
