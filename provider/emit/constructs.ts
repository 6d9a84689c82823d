import { Labels, slug } from '../../core/emit';
import {
  type Address,
  addressKey,
  type Export,
  inputsOf,
  isObject,
  item,
  keyOf,
  lastPart,
  parentOf,
  sameName,
} from '../../core/model';
import { inDependencyOrder } from '../../core/plan/order';
import { TABLE_TYPES } from '../schema/lookup';
import { constructName } from '../schema/prop-names';
import type { Plain } from '../schema/values';
import { PropWriter } from './construct-props';
import { type Entry, entryOf } from './outline';
import { Code, construction, INHERITED_KEYS, RESERVED_WORDS } from './typescript-syntax';

/** One `new …(…)`. */
export interface Construct {
  readonly entry: Entry;
  readonly className: string;
  readonly id: string;
}

/** Props that no attribute stands for, and a comment to put above the construct. */
export type Extras = (entry: Entry) => { readonly props?: Plain; readonly comment?: string };

/** What `Subsource`s add to their source. */
const FROM_SUBSOURCES = ['table', 'text_columns', 'exclude_columns', 'ignore_columns'];

const camelCase = (text: string): string =>
  slug(text).replace(/(?<=[^_])_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** The constructs of some entries, each after those that it refers to. */
export function constructsOf(entries: readonly Entry[]): Construct[] {
  const ids = new Labels(['materialize', ...INHERITED_KEYS]);
  const constructs = entries.flatMap(withSubsources).map(({ entry, className }): Construct => {
    const id = ids.take(entry.label, `${entry.label}_${entry.description.kind}`);
    return { entry, className, id };
  });
  const objects = constructs.flatMap((construct) => {
    const [main] = construct.entry.declaration;
    return isObject(main) ? [{ construct, main }] : [];
  });
  const ordered = inDependencyOrder(
    objects,
    ({ main }) => main,
    ({ main }) => inputsOf(main),
  );
  return [
    ...ordered.map(({ construct }) => construct),
    ...constructs.filter(({ entry }) => !isObject(entry.declaration[0])),
  ];
}

function withSubsources(entry: Entry): Omit<Construct, 'id'>[] {
  const className = constructName(entry.description.type);
  if (!('table' in entry.attributes) || entry.description.kind !== 'source') return [{ entry, className }];
  const own = Object.entries(entry.attributes).filter(([name]) => !FROM_SUBSOURCES.includes(name));
  const subsource = (part: Export): Entry =>
    entryOf(TABLE_TYPES.postgres, [{ ...part, owner: undefined, withOptions: [] }], lastPart(part.name));
  return [
    {
      entry: { ...entry, declaration: [entry.declaration[0]], attributes: Object.fromEntries(own) },
      className,
    },
    ...entry.declaration
      .filter((part) => part.kind === 'export')
      .map((part) => ({ entry: subsource(part), className: 'Subsource' })),
  ];
}

/** Their statements, for a scope named `stack`. A construct gets a variable if another refers to it. */
export function printConstructs(constructs: readonly Construct[], database: string, extras: Extras): string {
  const declared = new Map<string, Construct>();
  const variables = new Map<Construct, string>();
  const names = new Labels(RESERVED_WORDS, camelCase);
  const variableOf = (address: Address): Code | undefined => {
    const construct = declared.get(addressKey(address));
    if (!construct) return undefined;
    const { id, entry } = construct;
    const name = variables.get(construct) ?? names.take(id, `${id}_${entry.description.kind}`);
    variables.set(construct, name);
    return new Code(name);
  };
  const writer = new PropWriter(database, variableOf);
  const written = constructs.map((construct) => {
    const { props: more, comment } = extras(construct.entry);
    const props = { ...propsOf(construct, writer, variableOf), ...more };
    const [main] = construct.entry.declaration;
    if (isObject(main)) declared.set(keyOf(main), construct);
    return { construct, props, comment };
  });

  let previous: { className: string; isLine: boolean } | undefined;
  return written
    .map(({ construct, props, comment }) => {
      const { className, id } = construct;
      const variable = variables.get(construct);
      const statement = construction(variable ? `const ${variable} = ` : '', className, id, props);
      const text = comment ? `// ${comment}\n${statement}` : statement;
      const isLine = !text.includes('\n');
      const joins = isLine && previous?.isLine && previous.className === className;
      previous = { className, isLine };
      return joins ? `\n${text}` : `\n\n${text}`;
    })
    .join('')
    .trimStart();
}

function propsOf(
  { entry, id }: Construct,
  writer: PropWriter,
  variableOf: (address: Address) => Code | undefined,
): Plain {
  const { description, attributes } = entry;
  const [main] = entry.declaration;
  const { name, noTables, ...props } = writer.write(description.block, attributes);
  const named =
    name === undefined || (name === id && description.block.attributes.name?.required) ? {} : { name };
  if (main.kind !== 'export') return { ...named, ...props, ...(noTables === true && { tables: [] }) };

  const { source, schema, database, upstreamName, ...rest } = props;
  const connector = Object.entries(TABLE_TYPES).find(([, type]) => type === description)?.[0];
  const hasConstruct = variableOf(item(main.source)) !== undefined;
  // A table is in its source's schema unless it names another, and `public` is no exception.
  const isBeside = hasConstruct && sameName(parentOf(main.name), parentOf(main.source));
  const place = { schema: schema ?? (hasConstruct ? 'public' : undefined), database };
  const all = {
    ...named,
    source,
    connector: hasConstruct ? undefined : connector,
    ...(!isBeside && place),
    upstreamName: upstreamName === lastPart(main.name) ? undefined : upstreamName,
    ...rest,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}
