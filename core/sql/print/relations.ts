import type {
  CreateIndex,
  CreateMaterializedView,
  CreateSubsource,
  CreateTable,
  CreateTableFromSource,
  CreateView,
} from '../ast/create';
import type { Column, KeyConstraint } from '../ast/parts';
import type { Phrase } from '../ast/phrase';
import { decodingClauses } from './format';
import { clusterPhrase, head, inCluster, title } from './head';
import { expressionPhrase, isReadable, optionList, type PrintOptions, queryPhrase } from './options';
import {
  bracket,
  clause,
  dotted,
  hang,
  ident,
  identifiers,
  item,
  oneLine,
  optionalTuple,
  stack,
  tuple,
  words,
} from './phrases';

function columnPhrase(column: Column, how: PrintOptions): Phrase {
  return words(
    ident(column.name),
    { type: 'data-type', dataType: column.dataType },
    column.notNull && 'NOT NULL',
    column.default !== undefined && words('DEFAULT', oneLine(expressionPhrase(column.default, how))),
  );
}

function constraintPhrase({ kind, name, columns, nullsNotDistinct }: KeyConstraint): Phrase {
  return words(
    name !== undefined && words('CONSTRAINT', ident(name)),
    kind === 'primary' ? 'PRIMARY KEY' : 'UNIQUE',
    nullsNotDistinct === true && 'NULLS NOT DISTINCT',
    oneLine(tuple(columns.map(ident))),
  );
}

export function elements(
  { columns, constraints }: Pick<CreateTable, 'columns' | 'constraints'>,
  how: PrintOptions,
): Phrase[] {
  return [...columns.map((column) => columnPhrase(column, how)), ...constraints.map(constraintPhrase)];
}

export function tablePhrase(table: CreateTable, how: PrintOptions): Phrase {
  return stack(
    head(table.temporary ? 'TEMPORARY TABLE' : 'TABLE', table, tuple(elements(table, how))),
    optionList(table.withOptions, how, 'WITH '),
  );
}

export function subsourcePhrase(subsource: CreateSubsource, how: PrintOptions): Phrase {
  return stack(
    head('SUBSOURCE', subsource, tuple(elements(subsource, how))),
    clause('OF SOURCE', subsource.source && item(subsource.source)),
    optionList(subsource.withOptions, how, 'WITH '),
  );
}

export function tableFromSourcePhrase(table: CreateTableFromSource, how: PrintOptions): Phrase {
  const reference =
    table.reference &&
    bracket(isReadable(how) ? '(REFERENCE ' : '(REFERENCE = ', dotted(table.reference), ')');
  return stack(
    head('TABLE', table, optionalTuple([...table.columnNames.map(ident), ...elements(table, how)])),
    hang(hang('FROM SOURCE', item(table.source)), reference),
    ...decodingClauses(table.decoding, how),
    optionList(table.withOptions, how, 'WITH '),
  );
}

export function viewPhrase(view: CreateView, how: PrintOptions): Phrase {
  return hang(
    title(view.temporary ? 'TEMPORARY VIEW' : 'VIEW', view),
    stack(dotted(view.name), identifiers(view.columnNames), hang('AS', queryPhrase(view.query, how))),
  );
}

export function materializedViewPhrase(view: CreateMaterializedView, how: PrintOptions): Phrase {
  const { replacementFor, cluster, replica, asOf } = view;
  const placement = [
    cluster && words('CLUSTER', clusterPhrase(cluster)),
    replica !== undefined && words('REPLICA', ident(replica)),
  ];
  return hang(
    words(
      title(replacementFor ? 'REPLACEMENT MATERIALIZED VIEW' : 'MATERIALIZED VIEW', view),
      dotted(view.name),
    ),
    identifiers(view.columnNames),
    replacementFor && words('FOR', item(replacementFor)),
    placement.some(Boolean) && words('IN', ...placement),
    optionList(view.withOptions, how, 'WITH '),
    hang('AS', queryPhrase(view.query, how)),
    asOf !== undefined && `AS OF ${asOf}`,
  );
}

export function indexPhrase(index: CreateIndex, how: PrintOptions): Phrase {
  const keys = index.keys?.map((key) => oneLine(expressionPhrase(key, how)));
  return stack(
    head(keys ? 'INDEX' : 'DEFAULT INDEX', index),
    inCluster(index.cluster),
    hang('ON', hang(item(index.on), keys && tuple(keys))),
    optionList(index.withOptions, how, 'WITH '),
  );
}
