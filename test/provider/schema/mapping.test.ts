import { inspect } from 'node:util';
import { resourcesOf } from '../../../core/model';
import { builtinTypeName, mapItemNames, parseStatement } from '../../../core/sql';
import {
  RESOURCES,
  UNKNOWN,
  formatProblem,
  fromOfficialState,
  mapAttributes,
  providerSettings,
  resourceOfType,
} from '../../../provider/schema';
import { toValues } from '../../../provider/schema/values';
import { officialParserError } from '../../support/official-parser';
import { MODEL_CASES, SQL_CASES } from './cases';

const described = (type) => resourceOfType(`materialize_${type}`);
const valuesOf = (type, attributes) => toValues(described(type).block, attributes);
const modelOf = (type, attributes, context?) => described(type).toModel(valuesOf(type, attributes), context);
const problemsOf = (type, attributes) =>
  described(type).validate(valuesOf(type, attributes)).map(formatProblem);
const settable = (type, values) =>
  mapAttributes(described(type).block, values, ({ required, optional }, value) =>
    required || optional ? value : null,
  );

const qualified = (name) =>
  builtinTypeName(name)
    ? name
    : {
        ...name,
        parts: ['materialize', 'public', ...name.parts].toSpliced(
          3 - name.parts.length,
          name.parts.length - 1,
        ),
      };

/** Options in any order. */
const sorted = (model) =>
  JSON.parse(JSON.stringify(model), (key, value) =>
    /options$/i.test(key) ? value.toSorted((a, b) => a.name.localeCompare(b.name)) : value,
  );

describe.each(SQL_CASES)('%s (case %#)', (type, attributes, sql) => {
  const declared = () =>
    resourcesOf(mapItemNames(parseStatement(sql), qualified), { database: 'materialize', schema: 'public' });

  test('declares what the SQL does', () => {
    expect(officialParserError(sql)).toBeUndefined();
    expect(problemsOf(type, { name: 'x', ...attributes })).toEqual([]);
    expect(sorted(modelOf(type, { name: 'x', ...attributes }))).toEqual(sorted(declared()));
  });

  test('reads every option back', () => {
    expect(settable(type, described(type).fromModel(declared()))).toEqual(
      valuesOf(type, { name: 'x', ...attributes }),
    );
  });
});

test.each(MODEL_CASES)('%s goes to the model and back (case %#)', (type, attributes, model) => {
  expect(problemsOf(type, attributes)).toEqual([]);
  const declaration = modelOf(type, attributes);
  expect(declaration).toMatchObject([model]);
  expect(settable(type, described(type).fromModel(declaration))).toEqual(valuesOf(type, attributes));
});

test('every resource type has a case', () => {
  const covered = new Set([...SQL_CASES, ...MODEL_CASES].map(([type]) => type)).add('secret');
  expect(RESOURCES.map(({ type }) => type.replace('materialize_', '')).sort()).toEqual([...covered].sort());
});

test.each([
  ['secret', { value: 'hunter2' }, 'value'],
  ['secret', { value_wo: 'hunter2', value_wo_version: 1 }, 'value'],
  ['role', { password_wo: 'hunter2', password_wo_version: 0 }, 'password'],
])('a %s keeps its value out of sight', (type, attributes, field) => {
  const declaration = modelOf(type, { name: 'x', ...attributes });
  expect(declaration[0][field].reveal()).toBe('hunter2');
  expect(inspect([declaration, described(type).fromModel(declaration)], { depth: null })).not.toContain(
    'hunter2',
  );
});

describe('an omitted attribute has its official meaning', () => {
  test('a table block takes the schema of its source, or dbo', () => {
    const source = { name: 'x', schema_name: 's', table: [{ upstream_name: 't' }], text_columns: ['T.Kind'] };
    const [, postgres] = modelOf('source_postgres', {
      ...source,
      postgres_connection: { name: 'c' },
      publication: 'p',
    });
    const [, sqlServer] = modelOf('source_sqlserver', { ...source, sqlserver_connection: { name: 'c' } });
    expect(postgres).toMatchObject({
      name: ['materialize', 's', 't'],
      reference: ['s', 't'],
      textColumns: ['kind'],
    });
    expect(sqlServer).toMatchObject({ reference: ['dbo', 't'] });
  });

  test('the database is that of MZ_DATABASE', () => {
    process.env.MZ_DATABASE = 'other';
    try {
      expect(described('view').toModel({ name: 'v', statement: 'SELECT 1;\n' })).toMatchObject([
        { name: ['other', 'public', 'v'], query: 'SELECT 1' },
      ]);
    } finally {
      delete process.env.MZ_DATABASE;
    }
  });

  test('the blanks of an official state are not values', () => {
    const { block, toModel } = described('connection_mysql');
    const user = [{ text: '', secret: [{ name: 'u', schema_name: 'public', database_name: 'materialize' }] }];
    const state = {
      name: 'x',
      host: 'h',
      port: 3306,
      ssl_mode: '',
      comment: '',
      validate: false,
      user,
      ssl_key: [],
      retired: 1,
    };
    expect(toModel(fromOfficialState(block, state))).toEqual(
      modelOf('connection_mysql', { name: 'x', host: 'h', validate: false, user: { secret: { name: 'u' } } }),
    );
  });
});

test('a legacy Kafka source reads the same after the server has migrated it', () => {
  const attributes = { name: 'clicks', kafka_connection: { name: 'k' }, topic: 't', format: { json: true } };
  const [source, primary] = modelOf('source_kafka', attributes);
  const moved = ['materialize', 'public', 'clicks_progress'];
  const live = [
    { ...source, name: moved, syntax: 'tables' },
    { ...primary, source: moved, form: 'table', reference: ['t'] },
  ];
  expect(settable('source_kafka', described('source_kafka').fromModel(live))).toEqual(
    valuesOf('source_kafka', attributes),
  );
});

describe('validation', () => {
  const kafka = { name: 'x', kafka_connection: { name: 'k' }, topic: 't' };

  test('reports everything at once, each at its path', () => {
    expect(
      problemsOf('source_kafka', {
        ...kafka,
        topic: undefined,
        kafka_connection: { name: '' },
        key_format: { text: true },
        format: { json: true, text: true },
      }),
    ).toEqual([
      'kafka_connection[0].name: must not be empty',
      'topic: is required',
      expect.stringMatching(/^format: set exactly one of `json`, `text`/),
      'set all of `key_format`, `value_format`, or none',
    ]);
  });

  test('takes what is unknown to be right', () => {
    expect(problemsOf('secret', { name: UNKNOWN, value: UNKNOWN })).toEqual([]);
    expect(
      described('source_kafka').validate({
        ...valuesOf('source_kafka', kafka),
        format: UNKNOWN,
        start_offset: [UNKNOWN],
        topic: 1.5,
      }),
    ).toEqual([]);
    expect(problemsOf('connection_ssh_tunnel', { name: UNKNOWN, host: 'h', user: 'u', port: 70000 })).toEqual(
      ['port: must be at most 65535'],
    );
  });

  test.each([
    ['table', { name: 'x', column: [{ name: 'a', type: 'int); DROP TABLE t' }] }, /Expected end of/],
    [
      'view_grant',
      { role_name: 'r', privilege: 'INSERT', database_name: 'd', schema_name: 's', view_name: 'v' },
      /must be one of SELECT, not "INSERT"/,
    ],
    [
      'source_postgres',
      {
        name: 'x',
        postgres_connection: { name: 'c' },
        publication: 'p',
        table: [{ upstream_name: 't' }],
        text_columns: ['typo.c'],
      },
      /typo\.c is in none of this source's tables/,
    ],
    [
      'source_load_generator',
      { name: 'x', load_generator_type: 'AUCTION', tpch_options: {} },
      /takes `auction_options`/,
    ],
    [
      'source_webhook',
      { name: 'x', check_options: [{ field: { secret: { name: 's' } } }] },
      /every request is accepted/,
    ],
  ])('refuses a bad %s', (type, attributes, message) => {
    expect(problemsOf(type, attributes)).toEqual([expect.stringMatching(message)]);
  });
});

test('the provider block falls back to MZ_* variables', () => {
  const env = { MZ_HOST: 'from-env', MZ_PORT: '1', MZ_USERNAME: 'u', MZ_PASSWORD: '' };
  expect(providerSettings({ host: 'own', sandbox: false }, env)).toEqual({
    host: 'own',
    port: 1,
    username: 'u',
    sandbox: false,
  });
  expect(() => providerSettings({}, { MZ_PORT: 'http' })).toThrow('port: must be a number');
});
