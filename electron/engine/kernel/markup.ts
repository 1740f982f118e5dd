type Attributes = Record<string, string | number | null | undefined>;

/** Leaves nothing in a text that could open or close a tag of the prompt. */
export function escapeTags(text: string): string {
  return text.replace(/<(?=\s*\/|[\p{L}!?|_])/gu, '&lt;');
}

export function unescapeTags(text: string): string {
  return text.replaceAll('&lt;', '<');
}

function openingTag(name: string, attributes: Attributes): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === null || value === undefined
      ? []
      : [` ${key}="${escapeTags(String(value)).replace(/\s+/g, ' ').replaceAll('"', '&quot;')}"`],
  );
  return `<${name}${pairs.join('')}>`;
}

/** The one way in which remembered or outside text enters a prompt: as data that cannot leave its tag. */
export function element(name: string, attributes: Attributes, text: string): string {
  return enclose(name, attributes, escapeTags(text));
}

/** Puts a tag around what is markup already: elements, and text that `escapeTags` has made safe. */
export function enclose(name: string, attributes: Attributes, markup: string): string {
  return `${openingTag(name, attributes)}${markup}</${name}>`;
}

/** Groups elements. With none, it is empty. */
export function section(name: string, elements: readonly string[], attributes: Attributes = {}): string {
  return elements.length === 0 ? '' : [openingTag(name, attributes), ...elements, `</${name}>`].join('\n');
}
