import { diffArrays } from 'diff';
import { comparableText } from '../../core/plan/steps/seed-rows';
import { quoteIdentifier, quoteString } from '../../core/sql';
import { didYouMean } from '../../core/suggest';
import { withCtes } from '../compile/ctes';
import type { Cte } from '../compile/ctes';
import { renderingMembers } from '../context/node-members';
import { Relation } from '../context/relation';
import { envVarFunction } from '../context/settings';
import { readOnly } from '../database/database';
import type { Database } from '../database/database';
import { describeQuery } from '../database/introspection';
import type { TypedColumn } from '../database/introspection';
import { fail, fromPlain, toText } from '../jinja';
import type { Value } from '../jinja';
import { atPlace, errorAt } from '../problems';
import { isRecord } from '../project/config';
import { labelOf } from '../project/nodes';
import type { Model, RelationNode, UnitTest } from '../project/nodes';
import type { Fixture } from '../project/property-schemas';
import { queryOf } from '../resources/views';
import { fixtureColumns } from './fixture-columns';
import type { Outcome } from './results';
import type { Rollout } from './rollout';

type Rows = Extract<Fixture, { rows: unknown }>['rows'];

/** Runs the model's query on the given rows, in place of its inputs. Nothing is created for it. */
export function runUnitTest(rollout: Rollout, database: Database, test: UnitTest): Outcome {
  const [model] = rollout.project.graph.parentsOf(test);
  if (model?.resourceType !== 'model') throw errorAt(test.place, 'only a model can have unit tests');
  const query = queryOnFixtures(rollout, database, test, model);
  return atPlace(test.place, '', () => {
    const columns = describeQuery(database, query);
    const { expect } = test;
    const named =
      'sql' in expect
        ? describeQuery(database, expect.sql).map(({ name }) => name)
        : expect.rows.flatMap((row) => Object.keys(row));
    const compared =
      named.length > 0 ? [...new Set(named.map((name) => columnNamed(name, columns)))] : columns;
    const linesOf = (sql: string): string[] => {
      const cells = compared.map(({ name, type }) =>
        comparableText(`CAST(${quoteIdentifier(name)} AS ${castable(type)})`, type),
      );
      const { rows } = database.query(`SELECT ${cells.join(', ')} FROM (\n${sql}\n) AS compared`);
      return rows
        .map((row) =>
          JSON.stringify(Object.fromEntries(compared.map(({ name }, index) => [name, row[index]]))),
        )
        .sort();
    };
    const differences = diffArrays(linesOf(sqlOf(expect, compared)), linesOf(query)).flatMap(
      ({ added, removed, value }) =>
        added || removed ? value.map((line) => `${added ? 'unexpected' : 'missing   '} ${line}`) : [],
    );
    if (differences.length === 0) return { status: 'pass', failures: 0 };
    return {
      status: 'fail',
      failures: 1,
      message: ['actual differs from expected:', ...differences].join('\n'),
    };
  });
}

function queryOnFixtures(rollout: Rollout, database: Database, test: UnitTest, model: Model): string {
  const { compiler } = rollout.setting;
  const { graph } = compiler.project;
  const fixtures = new Map(
    test.given.map(({ input, fixture }) => [
      input === 'this' ? model : graph.resolve(input, test.packageName),
      fixture,
    ]),
  );
  const ctes = new Map<RelationNode, Cte>();
  const relationOf = (input: RelationNode): Relation => {
    const fixture =
      fixtures.get(input) ??
      fail(`the unit test '${test.name}' gives no rows for '${labelOf(input)}'; add it under given`);
    const relation = Relation.cte(labelOf(input).replace(/\W/g, '_'));
    if (!ctes.has(input)) {
      const columns = 'sql' in fixture ? [] : fixtureColumns(rollout, database, input, fixture.rows);
      ctes.set(input, { name: relation.toString(), sql: sqlOf(fixture, columns) });
    }
    return relation;
  };
  const { macros, vars, env_vars } = test.overrides;
  const members = {
    ...renderingMembers(false, vars),
    env_var: () => envVarFunction({ ...process.env, ...env_vars }),
  };
  const context = compiler.contextOf(model, readOnly(database), { relationOf, members });
  context.define(
    Object.fromEntries(
      Object.entries(macros).map(([name, result]): [string, Value] => [name, () => fromPlain(result)]),
    ),
  );
  const sql = model.template?.render(context) ?? '';
  return withCtes(queryOf(model, sql), [...ctes.values()]);
}

function columnNamed(name: string, columns: readonly TypedColumn[]): TypedColumn {
  const found =
    columns.find((column) => column.name === name) ??
    columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
  const names = columns.map((column) => column.name);
  return found ?? fail(`there is no column '${name}', only ${names.join(', ')}.${didYouMean(name, names)}`);
}

/** Without a length, `character` would cut every value to one letter. */
function castable(type: string): string {
  return type === 'character' ? 'text' : type;
}

/** A column that a row leaves out is NULL. */
function sqlOf(fixture: Fixture, columns: readonly TypedColumn[]): string {
  if ('sql' in fixture) return fixture.sql;
  const select = (row: Rows[number]): string => {
    const given = new Map(Object.entries(row).map(([name, value]) => [columnNamed(name, columns), value]));
    const cells = columns.map(
      (column) =>
        `CAST(${literalOf(given.get(column))} AS ${castable(column.type)}) AS ${quoteIdentifier(column.name)}`,
    );
    return `SELECT ${cells.join(', ')}`;
  };
  return fixture.rows.length > 0
    ? fixture.rows.map(select).join('\nUNION ALL\n')
    : `${select({})} WHERE false`;
}

function literalOf(value: unknown): string {
  if (value === undefined || value === null) return 'NULL';
  if (typeof value === 'boolean') return quoteString(String(value));
  return quoteString(
    Array.isArray(value) || isRecord(value) ? JSON.stringify(value) : toText(fromPlain(value)),
  );
}
