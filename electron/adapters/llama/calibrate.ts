import type { Calibration, Embedder } from '../../engine/ports/embedder.ts';
import { dot } from './vectors.ts';

/** Model-written. A fact, a question that it answers, a paraphrase, another fact on its subject, and a translation. */
const PROBES = [
  [
    'I teach history at a secondary school.',
    'What do I do for a living?',
    'I am a secondary school history teacher.',
    'My pupils have their exams soon.',
    'Ich unterrichte Geschichte an einer weiterführenden Schule.',
  ],
  [
    'My knee hurts when I climb stairs.',
    'Do I have any health problems?',
    'Climbing stairs gives me knee pain.',
    'The doctor sent me to a physiotherapist for my leg.',
    "J'ai mal au genou quand je monte les escaliers.",
  ],
  [
    'We store our orders in Postgres.',
    'Which database do we use?',
    'Our orders are kept in a Postgres database.',
    'The query for old orders needs an index.',
    'Guardamos nuestros pedidos en Postgres.',
  ],
  [
    'I am saving up to buy a flat.',
    'What is my financial goal?',
    'I am putting money aside to purchase a flat.',
    'The bank offered me a mortgage.',
    'Sto risparmiando per comprare un appartamento.',
  ],
  [
    'I grow tomatoes on my balcony.',
    'What plants do I have?',
    'There are tomatoes growing on my balcony.',
    'My herbs need watering every day.',
    'Ich baue auf meinem Balkon Tomaten an.',
  ],
  [
    'I am learning to play the piano.',
    'Which instrument am I studying?',
    'I take lessons to learn the piano.',
    'My music teacher gave me a sonata to practise.',
    "J'apprends à jouer du piano.",
  ],
  [
    'I cycle to the office.',
    'How do I commute?',
    'I ride my bike to the office.',
    'My bicycle has a flat tyre.',
    'Voy a la oficina en bicicleta.',
  ],
  [
    'We spent our holiday in Greece.',
    'Where did we travel?',
    'Our vacation was in Greece.',
    'The ferry to Crete was full of tourists.',
    'Мы провели отпуск в Греции.',
  ],
  [
    'My rabbit is called Clover.',
    "What is my pet's name?",
    'The name of my rabbit is Clover.',
    'The vet says that rabbits need more hay.',
    'Mein Kaninchen heißt Clover.',
  ],
  [
    'I love reading crime novels.',
    'What books do I like?',
    'Crime fiction is what I enjoy reading.',
    'I borrowed a detective story from the library.',
    'Adoro ler romances policiais.',
  ],
  [
    'I cannot fall asleep at night.',
    'Why am I always tired?',
    'At night I have trouble getting to sleep.',
    'My alarm wakes me at six.',
    "Je n'arrive pas à m'endormir la nuit.",
  ],
  [
    'The washing machine is leaking.',
    'Which appliance is broken?',
    'Water is leaking out of the washing machine.',
    'A plumber is coming to look at the pipes.',
    'La lavadora pierde agua.',
  ],
] as const;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const matched = (some: Float32Array[], facts: Float32Array[]): number =>
  mean(some.map((vector, index) => dot(vector, facts[index] ?? vector)));
const unmatched = (some: Float32Array[], facts: Float32Array[]): number[][] =>
  some.map((vector, index) => facts.toSpliced(index, 1).map((fact) => dot(vector, fact)));

/** It embeds sixty short sentences. */
export async function calibrate(model: Pick<Embedder, 'embedQuery' | 'embedDocuments'>): Promise<Calibration> {
  const column = async (place: 0 | 2 | 3 | 4): Promise<Float32Array[]> =>
    (await model.embedDocuments(PROBES.map((probe) => probe[place]))).flat();
  const facts = await column(0);
  const related = await column(3);
  const questions = await Promise.all(PROBES.map(([, question]) => model.embedQuery(question)));
  const byChance = [...unmatched(questions, facts), ...unmatched(questions, related)];
  // A search finds what is usual for its own cue, so only the spread around that matters.
  const variances = byChance.map((cosines) => mean(cosines.map((cosine) => (cosine - mean(cosines)) ** 2)));
  return {
    chance: mean(byChance.flat()),
    deviation: Math.sqrt(mean(variances)),
    answer: matched(questions, facts),
    unrelated: mean(unmatched(related, facts).flat()),
    related: matched(related, facts),
    paraphrase: matched(await column(2), facts),
    translation: matched(await column(4), facts),
  };
}
