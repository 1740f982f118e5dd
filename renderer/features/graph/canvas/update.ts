import type { Core, ElementDefinition } from 'cytoscape';

/** Makes the canvas hold these elements. Whatever is set is drawn again, so only what differs is touched. */
export function update(cy: Core, elements: readonly ElementDefinition[]): void {
  const wanted = new Set(elements.map(({ data }) => data.id));
  cy.batch(() => {
    cy.remove(cy.elements().filter((element) => !wanted.has(element.id())));
    const { kept = [], added = [] } = Object.groupBy(elements, ({ data }) =>
      cy.hasElementWithId(data.id ?? '') ? 'kept' : 'added',
    );
    for (const { data, position } of kept) {
      const present = cy.$id(data.id ?? '');
      if (Object.entries(data).some(([key, value]) => present.data(key) !== value)) present.data(data);
      const moved = position && (present.position('x') !== position.x || present.position('y') !== position.y);
      if (moved && !present.grabbed()) present.position(position);
    }
    cy.add(added);
  });
}
