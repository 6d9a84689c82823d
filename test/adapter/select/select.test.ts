import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '../../../adapter/files';
import { parseSelectors, selectNodes } from '../../../adapter/select';
import { tempFolder } from '../../support/folders';
import { QUIET_ENV, describeWith, toolPath } from '../../support/tools';

const SELECTORS = `
selectors:
  - name: no_sources
    default: true
    definition: { method: fqn, value: '*', exclude: [{ tag: raw }] }
  - name: near
    definition: { method: fqn, value: orders, parents: true, parents_depth: 1, children: true, indirect_selection: cautious }
  - name: mixed
    definition:
      union:
        - { method: selector, value: near }
        - intersection: ['tag:raw', { method: config.materialized, value: view }]
        - exclude: ['test_type:singular', report]
`;

const PROJECT = {
  'dbt_project.yml': 'name: shop\nprofile: shop\nmodels: { shop: { staging: { +tags: [raw] } } }',
  'profiles.yml':
    'shop: { target: t, outputs: { t: { type: materialize, host: 127.0.0.1, port: 1, user: u, password: p, database: d, schema: s } } }',
  'selectors.yml': SELECTORS,
  'seeds/regions.csv': 'id\n1\n',
  'tests/balanced.sql': "select * from {{ ref('orders') }}, {{ ref('regions') }}",
  'models/staging/stg_orders.sql': "select * from {{ source('pg', 'orders') }}",
  'models/staging/stg_users.sql': "select * from {{ source('pg', 'users') }}",
  'models/marts/orders.sql':
    "{{ config(materialized='materialized_view', tags=['nightly'], meta={'pii': true}) }} select * from {{ ref('stg_orders') }}",
  'models/marts/users_v1.sql': "select * from {{ ref('stg_users') }}",
  'models/marts/users_v2.sql': "select * from {{ ref('stg_users') }}",
  'models/marts/users_v10.sql': "select * from {{ ref('stg_users') }}",
  'models/report.sql': "select * from {{ ref('orders') }}, {{ ref('users') }}",
  'models/schema.yml': `
sources:
  - { name: pg, tables: [{ name: orders, columns: [{ name: id, data_tests: [not_null] }] }, { name: users }] }
exposures:
  - { name: board, type: dashboard, owner: { name: o }, depends_on: ["ref('report')"] }
unit_tests:
  - { name: adds_up, model: orders, given: [], expect: { rows: [] } }
models:
  - { name: users, latest_version: 2, versions: [{ v: 1 }, { v: 2 }, { v: 10 }] }
  - name: orders
    access: public
    columns:
      - name: id
        data_tests:
          - unique: { config: { severity: warn } }
          - relationships: { to: "ref('stg_orders')", field: id }
          - relationships: { to: "ref('users')", field: id }
`,
};

const SELECTIONS = `
  orders+ +report 1+report stg_orders+1 @stg_orders marts shop.marts.users stg_* marts.* *.users.v? users users.v1 users_v10
  models/staging models/*/o*.sql models/schema.yml orders.sql file:regions tag:night* tag:raw,+orders package:this
  source:pg source:pg.users+ source:shop.*.orders +exposure:board unit_test:adds_up resource_type:seed access:public
  config.materialized:view config.meta.pii:true config.severity:WARN config.tags:raw test_name:rel* test_type:generic
  test_type:singular test_type:unit version:latest version:old version:prerelease version:none nothing`;

const REQUESTS = [
  ...SELECTIONS.trim()
    .split(/\s+/)
    .map((one) => ({ select: [one] })),
  {},
  { selector: 'near' },
  { selector: 'mixed' },
  { exclude: ['users'] },
  { select: ['+report'], exclude: ['stg_orders regions'] },
  ...['cautious', 'buildable', 'empty'].flatMap((indirectSelection) => [
    { select: ['orders'], indirectSelection },
    { select: ['orders users'], indirectSelection },
    { select: ['+report'], exclude: ['users'], indirectSelection },
    { selector: 'mixed', indirectSelection },
  ]),
];

const selectorsOf = (text: string) => parseSelectors(parseYaml(text, 'selectors.yml'));

function nodesOf(manifest) {
  return Object.values({
    ...manifest.nodes,
    ...manifest.sources,
    ...manifest.exposures,
    ...manifest.unit_tests,
  }).map((node) => ({
    id: node.unique_id,
    resourceType: node.resource_type,
    name: node.name,
    packageName: node.package_name,
    fqn: node.fqn,
    path: node.original_file_path,
    patchPath: node.patch_path?.split('://')[1],
    tags: node.tags ?? [],
    config: node.config,
    dependsOn: node.depends_on?.nodes ?? [],
    sourceName: node.source_name,
    version: node.version ?? undefined,
    latestVersion: node.latest_version ?? undefined,
    testName: node.test_metadata?.name,
    access: node.access,
  }));
}

describeWith(['python', 'dbt'], 'selection', () => {
  test(`${REQUESTS.length} requests select what dbt ls lists`, () => {
    const cwd = tempFolder(PROJECT);
    const flag = (name: string) => `--${name.replace('Selection', '-selection')}`;
    const input = JSON.stringify(
      REQUESTS.map((request) =>
        Object.entries(request).flatMap(([name, value]) => [flag(name), value].flat()),
      ),
    );
    const env = { ...process.env, ...QUIET_ENV };
    const listed = JSON.parse(
      execFileSync(toolPath('python'), [join(__dirname, 'list.py')], { cwd, env, input, encoding: 'utf8' }),
    );
    const nodes = nodesOf(JSON.parse(readFileSync(join(cwd, 'target/manifest.json'), 'utf8')));
    const ours = (request) =>
      [
        ...selectNodes(nodes, { projectName: 'shop', selectors: selectorsOf(SELECTORS), ...request }).ids,
      ].sort();
    expect(REQUESTS.map((request) => [request, ours(request)])).toEqual(
      REQUESTS.map((request, index) => [request, listed[index]]),
    );
    expect(listed.filter((ids) => ids.length === 0)).toHaveLength(1);
  });
});

const model = (name: string, ...dependsOn: string[]) => ({
  id: name,
  name,
  dependsOn,
  resourceType: 'model',
  packageName: 'p',
  fqn: ['p', name],
  path: `models/${name}.sql`,
  tags: [],
  config: {},
});
const select = (text: string, facts = {}) =>
  selectNodes([model('a'), model('b', 'a'), model('c')], { projectName: 'p', select: [text], ...facts });

test('state: and result: ask the caller', () => {
  const state = (node, kind) => node.name === 'a' && kind === 'modified.body';
  expect(select('state:modified.body+', { state }).ids).toEqual(new Set(['a', 'b']));
  expect(
    select('result:error', { results: new Map(Object.entries({ a: 'success', c: 'error' })) }).ids,
  ).toEqual(new Set(['c']));
});

test('a selection that matches nothing warns', () => {
  expect(select('a d').warnings).toEqual(["The selection 'd' matches no enabled node."]);
});

test.each([
  ['state:modified', 'Name the folder of its artifacts with --state'],
  ['tags:x', "'tags' is not a selection method"],
  ['version:newest', 'one of latest, prerelease, old, none'],
  ['@a+', 'has both @ and a trailing +'],
  ['source:a.b.c.d', 'too many dots'],
])('%s is refused', (text, message) => {
  expect(() => select(text)).toThrow(message);
});

test.each([
  ['- { name: a }', '2:3: expected a selection'],
  ['- { name: a, definition: { union: x } }', "2:35: 'union' must be a list"],
  ['- { name: a, definition: { method: selector, value: b } }', "2:26: no selector named 'b' comes before"],
  [
    '- { name: a, default: true, definition: x }\n- { name: b, default: true, definition: x }',
    "3:23: 'a' is the default selector already",
  ],
])('selectors.yml with %j is refused', (entries, message) => {
  expect(() => selectorsOf(`selectors:\n${entries}`)).toThrow(`selectors.yml:${message}`);
});
