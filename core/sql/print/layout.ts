/** A phrase laid end to end. Nothing here recurses, since a long chain of `OR`s or `UNION`s is a deep tree. */
export type Piece =
  | string
  | { readonly type: 'break'; readonly flat: string }
  | { readonly type: 'group' | 'indent' | 'one-line' | 'end' };

const WIDTH = 100;
const INDENT = 4;

function flatText(piece: Piece): string {
  if (typeof piece === 'string') return piece;
  return piece.type === 'break' ? piece.flat : '';
}

export function onOneLine(pieces: readonly Piece[]): string {
  return pieces.map(flatText).join('');
}

/** Whether the group that opens at `start`, with whatever follows it up to the next break, fits in `room`. */
function fits(pieces: readonly Piece[], start: number, room: number): boolean {
  let depth = 0;
  let closed = false;
  for (let index = start, left = room; left >= 0; index++) {
    const piece = pieces[index];
    if (piece === undefined) return true;
    left -= flatText(piece).length;
    if (typeof piece === 'string') continue;
    if (piece.type !== 'break') depth += piece.type === 'end' ? -1 : 1;
    else if (closed) return true;
    closed ||= depth === 0;
  }
  return false;
}

/** Wadler's layout, with the server's width and indent. */
export function wrapped(pieces: readonly Piece[]): string {
  const outermost = { margin: 0, flat: false };
  const open: (typeof outermost)[] = [];
  const lines: string[] = [];
  let line = '';
  pieces.forEach((piece, index) => {
    const { margin, flat } = open.at(-1) ?? outermost;
    if (typeof piece === 'string' || (piece.type === 'break' && flat)) line += flatText(piece);
    else if (piece.type === 'break') {
      lines.push(line);
      line = ' '.repeat(margin);
    } else if (piece.type === 'end') open.pop();
    else if (piece.type === 'indent') open.push({ margin: margin + INDENT, flat });
    else
      open.push({
        margin,
        flat: flat || piece.type === 'one-line' || fits(pieces, index, WIDTH - line.length),
      });
  });
  return [...lines, line].join('\n');
}
