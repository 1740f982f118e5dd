import cytoscape, { type EventObject, type EventObjectNode } from 'cytoscape';
import type { Core, ElementDefinition } from 'cytoscape';
import type { Point } from '#shared/api/explore.ts';
import { tokenValue } from '../../../ui/index.ts';
import type { Emphasis, Picture } from '../picture.ts';
import { type Attention, attentionOf } from './attention.ts';
import { framingOf, ZOOM } from './framing.ts';
import { elementsOf, isDistant, stylesheet } from './look.ts';
import { createOverlays } from './overlays.ts';
import { createPen } from './pen.ts';

const GLIDE_MS = 320;
/** So that the map does not flicker as the pointer crosses it. */
const HOVER_DELAY_MS = 90;
const IN_VIEW_MARGIN = 80;

export interface Gestures {
  /** A node or a link; null for the empty canvas. */
  pick: (id: string | null, adding: boolean) => void;
  open: (id: string) => void;
  move: (id: string, to: Point) => void;
}

/** Cytoscape and the canvases around it. It draws what it is given, and reports what the pointer does. */
export interface Scene {
  show(picture: Picture): void;
  emphasise(emphasis: Emphasis): void;
  restyle(): void;
  /** To these nodes, or to all. */
  fit(ids?: ReadonlySet<string>): void;
  zoomBy(factor: number): void;
  /** Pans to a node if it is out of view. */
  reveal(id: string): void;
  /** What is in view, as one image. */
  capture(): HTMLCanvasElement;
  destroy(): void;
}

/** Makes the canvas hold these elements. Whatever is set is drawn again, so only what differs is touched. */
function update(cy: Core, elements: readonly ElementDefinition[]): void {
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

export function createScene(host: HTMLElement, gestures: Gestures): Scene {
  const overlays = createOverlays();
  const container = document.createElement('div');
  host.append(overlays.below, container, overlays.above);
  const cy = cytoscape({
    container,
    style: stylesheet(),
    minZoom: ZOOM.least,
    maxZoom: ZOOM.most,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  let picture: Picture | undefined;
  let emphasis: Emphasis = { selected: [], lit: null };
  let attention: Attention = { ...emphasis, pointed: [], near: new Set() };
  let hovered: string | null = null;
  let distant = false;
  let hoverTimer: number | undefined;

  function attend(): void {
    if (!picture) return;
    const before = attention;
    attention = attentionOf(picture, emphasis, hovered);
    const { lit, near } = attention;
    const plain = [before, attention].every((either) => either.lit === null && either.near.size === 0);
    const faded = (ends: string[]): boolean => lit !== null && !ends.every((id) => lit.has(id));
    if (!plain)
      cy.batch(() => {
        for (const node of cy.nodes()) node.toggleClass('faded', faded([node.id()]));
        for (const edge of cy.edges())
          edge
            .toggleClass('near', near.has(edge.id()))
            .toggleClass('faded', faded([edge.source().id(), edge.target().id()]));
      });
    draw();
  }

  function chooseDetail(): void {
    if (!picture || isDistant(picture, cy.zoom()) === distant) return;
    distant = !distant;
    cy.edges().toggleClass('distant', distant);
  }

  function draw(): void {
    if (picture)
      overlays.draw(picture, { ...cy.pan(), zoom: cy.zoom(), width: cy.width(), height: cy.height() }, attention);
  }

  function hover(id: string | null): void {
    host.style.cursor = id === null ? '' : 'pointer';
    clearTimeout(hoverTimer);
    hoverTimer = setTimeout(() => {
      if (hovered === id) return;
      hovered = id;
      attend();
    }, HOVER_DELAY_MS);
  }

  function glide(to: { zoom: number; pan: Point }, atOnce = false): void {
    cy.stop(true);
    if (atOnce || matchMedia('(prefers-reduced-motion: reduce)').matches) cy.viewport(to);
    else cy.animate(to, { duration: GLIDE_MS, easing: 'ease-out-cubic' });
  }

  function fit(ids?: ReadonlySet<string>, atOnce = false): void {
    const nodes = picture?.marks.filter(({ id }) => ids?.has(id) ?? true) ?? [];
    if (picture && nodes.length > 0) glide(framingOf(picture.kind, nodes, cy.width(), cy.height()), atOnce);
  }

  const idOf = ({ target }: EventObjectNode): string => target.id();
  const isAdding = ({ originalEvent: keys }: EventObject): boolean => keys.shiftKey || keys.metaKey || keys.ctrlKey;
  let width = cy.width();
  cy.on('render', draw);
  cy.on('zoom', chooseDetail);
  cy.on('resize', () => {
    if (cy.width() === width) return;
    // As the inspector or the outline opens, what was in the middle stays there, and a small picture stays whole.
    cy.panBy({ x: (cy.width() - width) / 2, y: 0 });
    width = cy.width();
    if (picture && picture.kind !== 'overview' && picture.kind !== 'conversation') fit(undefined, true);
  });
  cy.on('mouseover', 'node, edge', (event: EventObjectNode) => hover(idOf(event)));
  cy.on('mouseout', 'node, edge', () => hover(null));
  cy.on('tap', (event: EventObject) => gestures.pick(event.target === cy ? null : idOf(event), isAdding(event)));
  cy.on('dbltap', 'node', (event: EventObjectNode) => gestures.open(idOf(event)));
  cy.on('dragfree', 'node', (event: EventObjectNode) => gestures.move(idOf(event), { ...event.target.position() }));
  cy.on('drag', 'node', ({ target }: EventObjectNode) => {
    const follow = picture?.marks.map((node) => (node.id === target.id() ? { ...node, ...target.position() } : node));
    picture = picture && follow && { ...picture, marks: follow };
  });
  container.addEventListener('pointerleave', () => hover(null));

  return {
    show(next) {
      const before = picture;
      picture = next;
      if (before?.framing !== next.framing || before.marks.length === 0) {
        hovered = null;
        fit(undefined, before?.kind !== next.kind || before.marks.length === 0);
      }
      chooseDetail();
      update(cy, elementsOf(next, distant));
      attend();
    },
    emphasise(next) {
      emphasis = next;
      attend();
    },
    restyle() {
      overlays.restyle();
      cy.style(stylesheet());
    },
    fit,
    zoomBy(factor) {
      const zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, cy.zoom() * factor));
      const about = (middle: number, pan: number): number => middle - ((middle - pan) * zoom) / cy.zoom();
      glide({ zoom, pan: { x: about(cy.width() / 2, cy.pan().x), y: about(cy.height() / 2, cy.pan().y) } });
    },
    reveal(id) {
      const node = picture?.marks.find((other) => other.id === id);
      if (!node) return;
      const zoom = cy.zoom();
      const pan = { x: cy.width() / 2 - node.x * zoom, y: cy.height() / 2 - node.y * zoom };
      const outside = (axis: keyof Point, length: number): boolean =>
        Math.abs(pan[axis] - cy.pan()[axis]) > length / 2 - IN_VIEW_MARGIN;
      if (outside('x', cy.width()) || outside('y', cy.height())) glide({ zoom, pan });
    },
    capture() {
      const { width, height } = overlays.above;
      const pen = createPen(width, height);
      pen.fillStyle = tokenValue('--bg');
      pen.fillRect(0, 0, width, height);
      const drawn = [...container.querySelectorAll('canvas')].toReversed();
      for (const layer of [overlays.below, ...drawn, overlays.above]) pen.drawImage(layer, 0, 0, width, height);
      return pen.canvas;
    },
    destroy() {
      clearTimeout(hoverTimer);
      cy.destroy();
      host.replaceChildren();
    },
  };
}
