import { isList, isTerm, type Phrase, type Term } from '../ast/phrase';
import { onOneLine, type Piece, wrapped } from './layout';
import { spell, type Style } from './terms';

/** Gives what to print for a term, or nothing to keep it. The terms inside the result get their turn. */
export type Rewrite = (term: Term) => Phrase | undefined;

const END = { type: 'end' } as const;

function pieces(phrase: Phrase, style: Style, rewrite?: Rewrite): Piece[] {
  const done: Piece[] = [];
  const pending: (Phrase | typeof END)[] = [phrase];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') done.push(next);
    else if (isList(next)) for (let index = next.length; index > 0;) pending.push(next[--index] ?? '');
    else if (next.type === 'break' || next.type === 'end') done.push(next);
    else if (isTerm(next)) {
      const replacement = rewrite?.(next) ?? next;
      pending.push(isTerm(replacement) ? spell(replacement, style) : replacement);
    } else {
      done.push(next);
      pending.push(END, next.content);
    }
  }
  return done;
}

export function render(phrase: Phrase, style: Style, rewrite?: Rewrite): string {
  return (style === 'pretty' ? wrapped : onOneLine)(pieces(phrase, style, rewrite));
}

/** These hold no other term, so there is no need to spell them. */
const LEAVES: ReadonlySet<Term['type']> = new Set(['identifier', 'name', 'relation', 'column', 'data-type']);

/** Every term of a phrase, outermost first, in the order of printing. */
export function termsOf(phrase: Phrase): Term[] {
  const terms: Term[] = [];
  pieces(phrase, 'stored', (term) => {
    terms.push(term);
    return LEAVES.has(term.type) ? '' : term;
  });
  return terms;
}
