// Checks a converted embedder against its maker's own code. It downloads the weights twice, so it is not in `npm test`.
import { execFileSync } from 'node:child_process';
import { z } from 'zod';
import { hubFromEnv, inspectGguf, installModel, LIGHT, MULTILINGUAL } from '../../adapters/hub/index.ts';
import { ModelSupervisor, openEmbedder, selfTest } from '../../adapters/llama/index.ts';
import { dot } from '../../adapters/llama/vectors.ts';
import { testModelsFolder } from '../../testing/models.ts';
import { against } from '../bench/report.ts';

const MIN_COSINE = 0.999;
const ENCODE = `
import json, sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], device="cpu")
print(json.dumps(model.encode(json.load(sys.stdin.buffer), normalize_embeddings=True).tolist()))`;

const ENGLISH = [
  'Where do I live?',
  'I moved to Toronto in May.',
  'OK',
  '  Two  spaces,\ta tab\r\nand a new line. ',
  'const total = items.reduce((sum, { price }) => sum + price, 0); // 12.5%',
  'The committee approved the quarterly budget after a long debate, and the treasurer resigned. '.repeat(5),
];
const OTHERS = [
  'Ich bin letzten Dienstag nach Köln gezogen, in die Große Straße.',
  "Ma sœur est allergique aux cacahuètes depuis qu'elle est petite.",
  '¿Dónde dejé la llave de repuesto?',
  'Moja córka gra na wiolonczeli.',
  "İstanbul'da üç yıl yaşadım.",
  'Мою кошку зовут Бисквит.',
  'Η πτήση μου φεύγει την Παρασκευή.',
  'أعمل مهندسًا في القاهرة.',
  'मैं हर सुबह चाय पीता हूँ।',
  '我五月搬到了多伦多。',
  '来週の会議は火曜日です。',
  '저는 서울에 살아요.',
  'ฉันชอบอาหารเผ็ด',
  'Ｆｕｌｌ　ｗｉｄｔｈ, a ﬁne cafe\u0301, ½ and 🙂🫨',
];

const [python, name = MULTILINGUAL.name] = process.argv.slice(2);
const entry = [LIGHT, MULTILINGUAL].find((model) => model.name === name);
if (python === undefined || entry === undefined) {
  console.error('Usage: node electron/tooling/models/main.ts PYTHON [light]\nPYTHON must have sentence-transformers.');
  process.exit(2);
}

const supervisor = new ModelSupervisor();
const texts = entry === LIGHT ? ENGLISH : [...ENGLISH, ...OTHERS];
const output = execFileSync(python, ['-c', ENCODE, entry.repo], { input: JSON.stringify(texts), encoding: 'utf8' });
const expected = z.array(z.array(z.number())).parse(JSON.parse(output));
const folder = testModelsFolder();
const path = await installModel(entry, { hub: hubFromEnv(process.env), folder });
const embedder = openEmbedder(supervisor, entry.name, await inspectGguf(path, folder));
const cosines = (await embedder.embedDocuments(texts)).map(([vector = new Float32Array()], index) =>
  dot(vector, Float32Array.from(expected[index] ?? [])),
);
const lowest = Math.min(...cosines);
const fault = await selfTest(embedder);
console.log(
  `${entry.name}: the lowest cosine of ${texts.length} is ${lowest.toFixed(5)} ${against(String(MIN_COSINE), lowest >= MIN_COSINE)},`,
  `for ${JSON.stringify(texts[cosines.indexOf(lowest)])}. ${fault ?? 'It passes its self-test.'}`,
);
if (lowest < MIN_COSINE || fault !== null) process.exitCode = 1;
await supervisor.close();
