import {
  formatName,
  type Index,
  inputsOf,
  itemName,
  lastPart,
  type MaterializedView,
  sameName,
  type Table,
  type UserType,
  type View,
} from '../../model';
import {
  asWritten,
  canonicalDataType,
  canonicalExpression,
  canonicalQuery,
  type Column,
  numberedQuery,
  type Option,
  printDataType,
  printName,
  retargetQuery,
  withLocalNames,
  withoutImplied,
} from '../../sql';
import { sqlTarget } from '../server-kind';
import {
  always,
  compareCluster,
  inCluster,
  type KindRules,
  listOf,
  mismatch,
  type Mismatch,
  mismatchBy,
  type SameData,
} from './kind';
import { compareOptions, compareRetaining } from './options';
import { baseName } from '../scratch';

/** A view as it is sent: none of the names that its query makes up is its own name, or that of an input. */
export function asSent<T extends View | MaterializedView>(object: T): T {
  const names = [object.name, ...inputsOf(object)].map((name) => lastPart(baseName(name)));
  return withLocalNames(object, names);
}

export const view: KindRules<View> = {
  create(declared) {
    const { name, columnNames, query } = asSent(declared);
    return { type: 'create-view', name, columnNames, query };
  },
  compare: compareQuery,
  isReproducible: always,
};

export const materializedView: KindRules<MaterializedView> = {
  create(declared) {
    const { name, columnNames, query, withOptions, cluster, replaces } = asSent(declared);
    return {
      type: 'create-materialized-view',
      replacementFor: replaces && itemName(replaces),
      name,
      columnNames,
      query,
      withOptions,
      ...inCluster({ cluster }),
    };
  },
  compare: (declared, live, sameData) => [
    ...mismatch(
      'replaces',
      declared.replaces && formatName(declared.replaces),
      live.replaces && formatName(live.replaces),
    ),
    ...compareQuery(declared, live, sameData),
    ...compareCluster(declared, live),
    ...compareRetaining(sqlTarget(live), declared.withOptions, thaw(live.withOptions, declared.withOptions)),
  ],
  awaits: () => 'hydration',
  runsInCluster: always,
  isReproducible: always,
};

function compareQuery(
  declared: View | MaterializedView,
  live: View | MaterializedView,
  sameData: SameData,
): Mismatch[] {
  const columns = sameName(declared.columnNames, live.columnNames)
    ? []
    : mismatch('column names', listOf(withoutImplied(declared)), listOf(withoutImplied(live)));
  if (canonicalQuery(declared.query) === canonicalQuery(live.query)) return columns;
  const meaning = ({ query }: View | MaterializedView): string =>
    numberedQuery(retargetQuery(query, ({ parts }) => sameData(parts)));
  return [...columns, ...mismatchBy('query', declared, live, meaning, (each) => asWritten(each).query)];
}

/** The server stores the time of creation wherever a refresh refers to it. */
export const FROZEN_TIME = /^\s*'?\d+'?\s*::.*mz_timestamp/s;

/** The same time inside a larger expression, such as `date_trunc('day', mz_now()::timestamp)`. */
const HOLDS_FROZEN_TIME = /\d{12}'?\s*::.*mz_timestamp/s;

/** Puts the declared spelling back in the place of each frozen time that it explains. */
function thaw(live: readonly Option[], declared: readonly Option[]): Option[] {
  const atCreation = declared.filter(
    ({ value }) =>
      value?.type === 'refresh' &&
      (value.on === 'creation' || (value.on === 'time' && /mz_now/i.test(value.at))),
  );
  const alignments = declared.flatMap(({ value }) =>
    value?.type === 'refresh' && value.on === 'interval' ? [value.alignedTo] : [],
  );
  const isFrozen = (sql: string): boolean => FROZEN_TIME.test(sql) || HOLDS_FROZEN_TIME.test(sql);
  return live.map((option) => {
    const { name, value } = option;
    if (value?.type !== 'refresh') return option;
    if (value.on === 'time' && isFrozen(value.at)) return atCreation.shift() ?? option;
    if (value.on !== 'interval') return option;
    const alignedTo = alignments.shift();
    const fromCreation = alignedTo === undefined || /mz_now/i.test(alignedTo);
    return fromCreation && isFrozen(value.alignedTo ?? '')
      ? { name, value: { ...value, alignedTo } }
      : option;
  });
}

export const index: KindRules<Index> = {
  create: ({ name, on, keys, withOptions, cluster }) => ({
    type: 'create-index',
    name: [lastPart(name)],
    on: itemName(on),
    keys,
    withOptions,
    ...inCluster({ cluster }),
  }),
  compare(declared, live, sameData) {
    const { keys: liveKeys = [] } = live;
    // The keys of a default index are the server's choice, which the catalog does not tell from a user's.
    const { keys = liveKeys } = declared;
    return [
      ...mismatchBy('on', declared.on, live.on, (name) => formatName(sameData(name)), formatName),
      ...mismatchBy(
        'keys',
        keys,
        liveKeys,
        (list) => list.map((key) => canonicalExpression(key)).join(),
        (list) => list.join(', '),
      ),
      ...compareCluster(declared, live),
      ...compareRetaining(sqlTarget(live), declared.withOptions, live.withOptions),
    ];
  },
  awaits: () => 'hydration',
  runsInCluster: always,
  isReproducible: always,
};

export const table: KindRules<Table> = {
  create: ({ name, columns, withOptions }) => ({
    type: 'create-table',
    name,
    columns,
    constraints: [],
    withOptions,
  }),
  compare: (declared, live) => [
    ...compareColumns('columns', declared.columns, live.columns),
    ...compareRetaining(sqlTarget(live), declared.withOptions, live.withOptions),
  ],
  // The project holds a seed's rows.
  losses: ({ rows }) => (rows ? [] : ['drops-data']),
  isReproducible: ({ rows }) => rows !== undefined,
};

export const userType: KindRules<UserType> = {
  create: ({ name, category, options, fields }) => ({ type: 'create-type', name, category, options, fields }),
  compare: (declared, live) => [
    ...mismatch('category', declared.category, live.category),
    ...compareOptions(declared.options, live.options),
    ...compareColumns('fields', declared.fields, live.fields),
  ],
  hasFixedName: true,
};

type Field = Pick<Column, 'name' | 'dataType'> & Partial<Column>;

function compareColumns(property: string, declared: readonly Field[], live: readonly Field[]): Mismatch[] {
  const describe = (columns: readonly Field[], expression: (sql: string) => string): string =>
    columns
      .map((column) => {
        const type = printDataType(canonicalDataType(column.dataType)).replace(/\b(pg|mz)_catalog\./g, '');
        const fallback =
          column.default === undefined || /^null$/i.test(column.default)
            ? ''
            : ` DEFAULT ${expression(column.default)}`;
        return `${printName([column.name])} ${type}${column.notNull ? ' NOT NULL' : ''}${fallback}`;
      })
      .join(', ');
  return mismatchBy(
    property,
    declared,
    live,
    (columns) => describe(columns, canonicalExpression),
    (columns) => describe(columns, String),
  );
}
