import type { Definition } from '../../jinja';
import { compileSql } from '../dialects';
import { DATES } from './dates';
import { GENERIC_TESTS } from './generic-tests';
import { NAMING, PLAIN_NAMING } from './naming';
import { HELPERS, PLAIN_HELPERS } from './helpers';
import { SQL_FRAGMENTS } from './sql-fragments';

/** Bodies in Jinja, by signature. */
export type Macros = Readonly<Record<string, string>>;

/** Each calls `default__name` through `adapter.dispatch`, so that a project can put its own in its place. */
const DISPATCHED: Macros = { ...SQL_FRAGMENTS, ...DATES, ...GENERIC_TESTS, ...NAMING, ...HELPERS };
const PLAIN: Macros = { ...PLAIN_NAMING, ...PLAIN_HELPERS };

const define = ([signature, body]: readonly [string, string]): string =>
  `{% macro ${signature} %}${body}{% endmacro %}`;

function dispatcher(signature: string): string {
  const [name = '', parameters = ''] = signature.split(/\((.*)\)/);
  const names = parameters.replace(/=(?:"[^"]*"|[^,]*)/g, '');
  return define([signature, `{{ return(adapter.dispatch('${name}', 'dbt')(${names})) }}`]);
}

let definitions: readonly Definition[] | undefined;

/** The macros of the package `dbt`. They give the SQL that dbt-materialize gives, but for the amount of white space. */
export function builtinDefinitions(): readonly Definition[] {
  definitions ??= compileSql(
    [
      ...Object.entries(PLAIN).map(define),
      ...Object.entries(DISPATCHED).flatMap(([signature, body]) => [
        dispatcher(signature),
        define([`default__${signature}`, body]),
      ]),
    ].join('\n'),
    { file: '<dbt>' },
  ).definitions;
  return definitions;
}
