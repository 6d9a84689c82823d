import { count, printable } from '../../../core/printable';
import type { LineageNode } from '../report';
import type { Box, Layout } from './layout';
import { type Markup, markup } from './markup';

const BOX = { height: 36, padding: 9, gapAcross: 30, gapDown: 6 };
/** Of the monospaced font that the style sheet gives to names. */
const CHARACTER_WIDTH = 7.3;
const LONGEST_LABEL = 32;

const FAMILIES: Readonly<Partial<Record<string, string>>> = {
  source: 'source',
  subsource: 'subsource',
  progress: 'subsource',
  table: 'table',
};

export interface GraphContext {
  /** The database and schema, with a dot, that names are shown without. */
  readonly home: string;
  /** Ids that change hands. */
  readonly moving: ReadonlySet<string>;
}

export function drawGraph({ boxes, edges }: Layout, title: string, context: GraphContext): Markup {
  const labels = boxes.map((box) => labelOf(box, context.home));
  const widths: number[] = [];
  for (const [index, { column }] of boxes.entries()) {
    const [name = '', detail = ''] = labels[index] ?? [];
    const text = Math.max(columnsOf(name), 0.87 * detail.length) * CHARACTER_WIDTH;
    widths[column] = Math.max(widths[column] ?? 0, Math.ceil(text) + 2 * BOX.padding);
  }
  const frames = boxes.map(({ column, row }) => ({
    x: widths.slice(0, column).reduce((sum, width) => sum + width + BOX.gapAcross, 2),
    y: 2 + row * (BOX.height + BOX.gapDown),
    width: widths[column] ?? 0,
  }));
  const frameOf = (index: number): { x: number; y: number; width: number } =>
    frames[index] ?? { x: 0, y: 0, width: 0 };

  const lines = edges.map(([from, to]) => {
    const [start, end] = [frameOf(from), frameOf(to)];
    const [x1, y1, y2] = [start.x + start.width, start.y + BOX.height / 2, end.y + BOX.height / 2];
    const bend = end.x - BOX.gapAcross / 2;
    return markup`<path data-from="${from}" data-to="${to}" d="M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${end.x} ${y2}"/>`;
  });
  const shapes = boxes.map(({ nodes }, index) => {
    const { x, y, width } = frameOf(index);
    const [name = '', detail = ''] = labels[index] ?? [];
    const tooltip = nodes.slice(0, 40).map((node) => printable(node.name));
    return markup`<g class="${classesOf(nodes, context)}" data-box="${index}" transform="translate(${x} ${y})"><title>${tooltip.join('\n')}</title><rect width="${width}" height="${BOX.height}" rx="6"/><text x="${BOX.padding}" y="15">${name}</text><text class="detail" x="${BOX.padding}" y="29">${detail}</text></g>`;
  });
  const width = Math.max(0, ...frames.map((frame) => frame.x + frame.width + 2));
  const height = Math.max(0, ...frames.map(({ y }) => y + BOX.height + 2));
  return markup`<figure><figcaption>${title}</figcaption><div class="scroll"><svg role="img" aria-label="Lineage: ${title}" width="${width}" height="${height}">${lines}${shapes}</svg></div></figure>`;
}

function labelOf({ nodes }: Box, home: string): [name: string, detail: string] {
  const [first] = nodes;
  if (!first || nodes.length > 1) {
    const kinds = new Set(nodes.map(({ kind }) => kind));
    return [
      `and ${nodes.length} more`,
      kinds.size === 1 ? printable(first?.kind ?? '') : count(kinds.size, 'kind'),
    ];
  }
  const name = Array.from(
    printable(first.name.startsWith(home) ? first.name.slice(home.length) : first.name),
  );
  // Names tend to differ at their ends.
  const shown =
    name.length > LONGEST_LABEL ? [...name.slice(0, 12), '…', ...name.slice(13 - LONGEST_LABEL)] : name;
  return [shown.join(''), printable(`${first.kind} ${first.id}`)];
}

/** Ideographs and emoji are about twice as wide as the font's own characters. */
function columnsOf(text: string): number {
  return text.replace(/[\u2e80-\u{10ffff}]/gu, '..').length;
}

function classesOf([first, ...more]: readonly LineageNode[], { moving }: GraphContext): string {
  if (!first || more.length > 0) return 'node folded';
  return `node ${FAMILIES[first.kind] ?? 'reader'}${moving.has(first.id) ? ' moving' : ''}`;
}
