import type { DataType, ItemName } from '../ast/parts';
import { type Binding, type Call, isTerm, type Phrase, type Term } from '../ast/phrase';
import { AMBIGUOUS, RESERVED } from '../keywords';
import { quoteIdentifier } from '../quote';
import { optionPhrase } from './options';
import {
  bracket,
  commas,
  dotted,
  group,
  hang,
  ident,
  indent,
  join,
  oneLine,
  optionalTuple,
  SPACE,
  stack,
  tuple,
  words,
} from './phrases';

/**
 * `readable` is for plans and for sending: one line, with few quotes and with queries as they were written.
 * `stored` is the catalog's `create_sql`. `pretty` is what `SHOW CREATE` gives, less the semicolon.
 */
export type Style = 'readable' | 'stored' | 'pretty';

function spellIdentifier(name: string, style: Style, leads: boolean): string {
  if (style === 'stored') return quoteIdentifier(name);
  const keyword = name.toUpperCase();
  const bare =
    /^[a-z_][a-z0-9_]*$/.test(name) &&
    !RESERVED.has(keyword) &&
    !(style === 'readable' && leads && AMBIGUOUS.has(keyword));
  return bare ? name : quoteIdentifier(name);
}

/** A dotted name, quoted only where it must be. */
export function printName(parts: readonly string[], style: Style = 'readable'): string {
  return parts.map((part, index) => spellIdentifier(part, style, index === 0)).join('.');
}

function itemText({ parts, id }: Omit<ItemName, 'type'>, style: Style): string {
  return id === undefined ? printName(parts, style) : `[${id} AS ${printName(parts, style)}]`;
}

export function printDataType(dataType: DataType, style: Style = 'readable'): string {
  switch (dataType.type) {
    case 'named':
      return (
        itemText(dataType.name, style) +
        (dataType.modifiers.length > 0 ? `(${dataType.modifiers.join(', ')})` : '')
      );
    case 'array':
      return `${printDataType(dataType.element, style)}[]`;
    case 'list':
      return `${printDataType(dataType.element, style)} list`;
    case 'map':
      return `map[${printDataType(dataType.key, style)}=>${printDataType(dataType.value, style)}]`;
  }
}

/** A term's spelling, one level deep. */
export function spell(term: Term, style: Style): Phrase {
  switch (term.type) {
    case 'identifier':
      return printName([term.name], style);
    case 'name':
      return itemText(term, style);
    case 'relation':
      return words(term.position === 'table' && 'TABLE', itemText(term.name, style));
    case 'column':
      return term.column === undefined
        ? `${printName(term.qualifier, style)}.*`
        : printName([...term.qualifier, term.column], style);
    case 'data-type':
      return printDataType(term.dataType, style);
    case 'literal':
    case 'show':
      return term.sql;
    case 'star':
      return '*';
    case 'call':
      return spellCall(term);
    case 'conditional':
      return tuple(term.args, term.name);
    case 'cast':
      return [term.value, '::', term.to];
    case 'operation':
      return group([term.left ? [term.left, SPACE] : '', `${term.operator} `, indent(term.right)]);
    case 'subscript':
      return oneLine([term.value, term.positions.map((position) => ['[', position, ']'])]);
    case 'compound':
      return term.content;
    case 'field':
      return oneLine([
        isTerm(term.value, 'literal', 'cast', 'column') ? ['(', term.value, ')'] : term.value,
        '.',
        term.name,
      ]);
    case 'parentheses':
      return bracket('(', term.content, ')');
    case 'sequence':
      return bracket(`${term.kind}[`, commas(term.items), ']');
    case 'map':
      return oneLine([
        'MAP[',
        join(
          term.entries.map(([key, value]) => words(key, '=>', value)),
          ', ',
        ),
        ']',
      ]);
    case 'collect':
      return bracket(`${term.kind}(`, term.query, ')');
    case 'hints':
      return tuple(
        term.options.map((option) => optionPhrase(option, { style })),
        'OPTIONS ',
      );
    case 'recursion': {
      const options = optionalTuple(term.options.map((option) => optionPhrase(option, { style })));
      return hang(hang('WITH MUTUALLY RECURSIVE', options), commas(term.bindings.map(spellBinding)));
    }
  }
}

function spellCall({ name, distinct, args, order, suffix }: Call): Phrase {
  const open = [dotted(name.parts, name.id), distinct ? '(DISTINCT ' : '('];
  if (!order && !suffix && args.length > 0 && args[0] !== '*') return bracket(open, commas(args), ')');
  return oneLine(words([open, words(commas(args), order), ')'], suffix));
}

function spellBinding({ name, span, columns, query }: Binding): Phrase {
  const typed = columns.map((column) => words(ident(column.name), column.dataType));
  return hang(
    { type: 'identifier', name, defines: 'range', span },
    stack(tuple(typed), bracket('AS (', query, ')')),
  );
}
