/** From the likeliest place to the least: between sentences, at a semicolon, at an "and". */
const SEAMS = [/(?<=[.!?])\s+|(?<=[。！？])(?=.)|\n+/u, /;\s+/, /,?\s+and\s+/];

/** A first guess at two memories in one text. With no seam in it, the second is left for the user to write. */
export function splitText(text: string): [string, string] {
  const whole = text.trim();
  const seam = SEAMS.map((pattern) => pattern.exec(whole)).find((match) => match !== null);
  if (!seam) return [whole, ''];
  const [first, second] = [whole.slice(0, seam.index), whole.slice(seam.index + seam[0].length)];
  const stop = seam[0].trim() !== '' && whole.endsWith('.') ? '.' : '';
  return [first + stop, second.charAt(0).toUpperCase() + second.slice(1)];
}
