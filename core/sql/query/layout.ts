import type { ItemName } from '../ast/parts';
import type { Term } from '../ast/phrase';
import { builtinTypeName, IMPLICIT_SCHEMAS } from '../builtins';
import { mapItemNames } from '../item-names';
import { render } from '../print/render';
import { parseQuery } from './parsed';

/**
 * A query for people to read, in a layout that depends neither on its author nor on what the server added when it
 * stored it. So two versions of a query differ only in the lines that were changed.
 */
export function layoutQuery(sql: string): string {
  return render(parseQuery(sql).phrase, 'pretty', plain);
}

function plain(term: Term): Term {
  if (term.type === 'call' || term.type === 'relation') return { ...term, name: shortened(term.name) };
  if (term.type !== 'data-type') return term;
  const dataType = mapItemNames(term.dataType, (name) =>
    shortened({ ...name, parts: builtinTypeName(name) ?? name.parts }),
  );
  return { ...term, dataType };
}

function shortened({ parts }: ItemName): ItemName {
  return { type: 'item', parts: IMPLICIT_SCHEMAS.includes(parts.at(-2) ?? '') ? parts.slice(-1) : parts };
}
