import { fail, lists, unsupported } from '../errors';
import { dictGet } from '../values/comparing';
import { boundMethod } from '../values/functions';
import { repr } from '../values/printing';
import { codePoints } from '../values/sequences';
import { HostObject, Tuple, Undefined, typeName } from '../values/value';
import type { Value } from '../values/value';
import { DICT_METHODS, LIST_METHODS, SEQUENCE_METHODS } from './collection-methods';
import { TEXT_METHODS } from './text-methods';

/** `subject.name`: an attribute, or else an item. Attributes come from fixed tables, never from JavaScript. */
export function getAttribute(subject: Value, name: string, forgiving = false): Value {
  const attribute = attributeOf(subject, name);
  const found = attribute === undefined ? itemOf(subject, name) : attribute;
  return found === undefined ? missing(subject, name, forgiving) : found;
}

/** `subject[key]`: an item, or else an attribute. */
export function getItem(subject: Value, key: Value, forgiving = false): Value {
  const item = itemOf(subject, key);
  const found = item === undefined && typeof key === 'string' ? attributeOf(subject, key) : item;
  return found === undefined ? missing(subject, key, forgiving) : found;
}

const INTEGER =
  'as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer numerator real to_bytes';

/** By type, the members that Python has and we lack. */
const UNSUPPORTED = new Map([
  ['str', 'encode expandtabs format_map isprintable maketrans translate'],
  ['dict', 'fromkeys'],
  ['int', INTEGER],
  ['bool', INTEGER],
  ['float', 'as_integer_ratio conjugate fromhex hex imag is_integer real'],
]);

export function attributeOf(subject: Value, name: string): Value | undefined {
  const found = providedAttribute(subject, name);
  if (found !== undefined) return found;
  const lacking = subject instanceof HostObject ? subject.unsupported : UNSUPPORTED.get(typeName(subject));
  return lists(lacking ?? '', name) ? unsupported(`'${name}' of this ${typeName(subject)}`) : undefined;
}

function providedAttribute(subject: Value, name: string): Value | undefined {
  if (subject instanceof HostObject) return subject.attribute(name);
  if (subject instanceof Map) return boundMethod(DICT_METHODS, subject, name);
  if (typeof subject === 'string') return boundMethod(TEXT_METHODS, subject, name);
  if (Array.isArray(subject))
    return boundMethod(LIST_METHODS, subject, name) ?? boundMethod(SEQUENCE_METHODS, subject, name);
  if (!(subject instanceof Tuple)) return undefined;
  const field = subject.fields.indexOf(name);
  return field < 0 ? boundMethod(SEQUENCE_METHODS, subject.items, name) : subject.items[field];
}

function itemOf(subject: Value, key: Value): Value | undefined {
  if (subject instanceof HostObject) return subject.item(key);
  if (subject instanceof Map)
    return Array.isArray(key) || key instanceof Map ? undefined : dictGet(subject, key);
  if (typeof key !== 'boolean' && !Number.isInteger(key)) return undefined;
  if (typeof subject === 'string') return codePoints(subject).at(Number(key));
  if (subject instanceof Tuple) return subject.items.at(Number(key));
  return Array.isArray(subject) ? subject.at(Number(key)) : undefined;
}

function missing(subject: Value, key: Value, forgiving: boolean): Undefined {
  if (subject instanceof Undefined) return subject.forgiving ? subject : fail(subject.reason);
  const owner = subject === null ? 'None' : `this ${typeName(subject)}`;
  return new Undefined(
    `${owner} has no ${typeof key === 'string' ? 'attribute' : 'item'} ${repr(key)}`,
    forgiving,
  );
}
