import type { CreateTable } from '../ast/create';
import type { Decoding } from '../ast/parts';
import { canonicalDataType } from '../builtins';
import { decodingClauses } from './format';
import { commas, oneLine, type Part } from './phrases';
import { elements } from './relations';
import { render } from './render';

const print = (part: Part): string | null => (part ? render(oneLine(part), 'readable') : null);

/** What stands between a table's brackets, on one line and without ids. */
export function printElements({
  columns,
  constraints,
}: Pick<CreateTable, 'columns' | 'constraints'>): string | null {
  const named = columns.map((column) => ({ ...column, dataType: canonicalDataType(column.dataType) }));
  const phrases = elements({ columns: named, constraints }, {});
  return print(phrases.length > 0 && commas(phrases));
}

export function printDecoding(decoding: Decoding): Record<keyof Decoding, string | null> {
  const [format, include, envelope] = decodingClauses(decoding, {});
  return { format: print(format), include: print(include), envelope: print(envelope) };
}
