/** A full stop after one of these, or after an initial as in "J. Doe" and "e.g.", ends no sentence. */
const ABBREVIATIONS = [
  'Dr|Mr|Mrs|Ms|Mx|Prof|Rev|Fr|Sr|Sra|Jr|Hr|Mme|Mlle|Capt|Lt|Sgt|Gen|Col',
  'St|Mt|Ave|Rd|Inc|Ltd|Co|Corp|Dept|No|Nr|Ph\\.D|vs|cf|ca|approx|incl|bzw',
  'Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec',
].join('|');
const NO_END = String.raw`(?<!(?<![\p{L}\p{N}'’])(?:${ABBREVIATIONS}|\p{L})\.)(?!(?<=etc\.)\s+\p{Ll})`;

/** From the likeliest place to the least: between sentences, at a semicolon, at an "and". */
const SEAMS = [new RegExp(String.raw`(?<=[.!?])${NO_END}\s+|(?<=[。！？])(?=.)|\n+`, 'u'), /;\s+/, /,?\s+and\s+/];

/** A first guess at two memories in one text. With no seam in it, the second is left for the user to write. */
export function splitText(text: string): [string, string] {
  const whole = text.trim();
  const seam = SEAMS.map((pattern) => pattern.exec(whole)).find((match) => match !== null);
  if (!seam) return [whole, ''];
  const [first, second] = [whole.slice(0, seam.index), whole.slice(seam.index + seam[0].length)];
  const stop = seam[0].trim() !== '' && whole.endsWith('.') ? '.' : '';
  return [first + stop, second.charAt(0).toUpperCase() + second.slice(1)];
}
