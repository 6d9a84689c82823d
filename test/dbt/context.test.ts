import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { compileSql } from '../../adapter/builtins';
import { compareManifests, readManifest, withoutSpace } from '../../scripts/compare-dbt/compare';
import {
  DBT_TARGET,
  OUR_TARGET,
  compileWithDbt,
  compileWithHeadwater,
} from '../../scripts/compare-dbt/compile';
import { installDbtPackages } from '../../workflows/dbt/tools';
import { listDbt } from '../../workflows/dbt/inspect';
import { Workspace } from '../../workflows/dbt/workspace';
import { type Materialize, startMaterialize } from '../support/materialize';
import { QUIET_ENV, ROOT, describeWith, toolPath } from '../support/tools';
import { dbtProject } from './project';

const SILENT = { info: () => undefined, warn: () => undefined };
const MODEL = 'model.library.members';

const VALUES =
  `adapter; api; api.Relation; api.Column; api.Column('a', 'text'); this; this.path; this.quote_policy
  this.information_schema(); modules; modules.datetime; modules.datetime.date; modules.datetime.datetime
  modules.datetime.time; modules.datetime.timedelta; modules.datetime.timedelta(1); run_started_at; run_started_at.date()
  run_started_at.time(); modules.pytz; modules.pytz.utc; modules.re; modules.re.match('a', 'a'); modules.re.compile('a')
  modules.itertools; exceptions; flags; target; config; var; validation; builtins; graph; model; model.config
  model.columns.email; model.columns.id.constraints[0]; result; result.response; result.table; result.table.rows
  result.table.rows[0]; result.table.columns; result.table.columns[0]; result.table.column_types[0]
  result.table.group_by('k'); set([1]); 'a'; []; (1,); 1; 1.5`.split(/[;\n]\s*/);

const ONE_ROW = {
  query: () => ({ columns: [{ name: 'k', typeOid: 25 }], rows: [['a']], command: 'SELECT', rowCount: 1 }),
};

describeWith(['dbt'], "beside dbt's template context", () => {
  let sandbox: Materialize;
  let project: ReturnType<typeof dbtProject>;

  beforeAll(async () => {
    sandbox = await startMaterialize({ checkSyntax: false });
    project = dbtProject(
      {},
      { sandbox, copyOf: join(ROOT, 'test', 'fixtures', 'dbt-context'), profile: 'library' },
    );
    await installDbtPackages({ projectDir: project.dir }, SILENT);
    await Promise.all([compileWithDbt(project.dir), compileWithHeadwater(project.dir)]);
  }, 240_000);
  afterAll(() => sandbox.stop());

  const manifests = () => [DBT_TARGET, OUR_TARGET].map((target) => readManifest(join(project.dir, target)));

  test('every kind of node has the same SQL, config and manifest entry', () => {
    const [theirs, ours] = manifests();
    expect(compareManifests(theirs, ours)).toMatchObject({ differences: [], compiled: 15, nodes: 25 });
    expect(ours.nodes['model.library.masked'].compiled_code).toContain("select id, '***' as email");
  });

  test('the comparison sees a changed query, a changed field and a missing node', () => {
    const [theirs, ours] = manifests();
    ours.nodes['model.library.masked'].compiled_code = 'select id, email from members';
    ours.nodes[MODEL].columns.email.meta = {};
    delete ours.metrics['metric.library.joined'];
    const { differences, sameSql, sameEntries } = compareManifests(theirs, ours);
    expect(differences.map(({ field }) => field).sort()).toEqual(['columns.email.meta.pii', 'node', 'sql']);
    expect([sameSql, sameEntries]).toEqual([14, 23]);
  });

  test('metrics, semantic models and saved queries select what they depend on', () => {
    const list = (...select: string[]) =>
      listDbt({ projectDir: project.dir, select, indirectSelection: 'empty' }, SILENT);
    expect(list('+metric:heads')).toEqual([
      'metric:library.heads',
      'library.branches',
      'library.members',
      'semantic_model:library.membership',
    ]);
    expect(list('metric:joined+')).toEqual([
      'exposure:library.report',
      'metric:library.joined',
      'saved_query:library.weekly',
    ]);
  });

  test('each name that dbt has is provided or refused, and never undefined', () => {
    const [theirs] = manifests();
    const nodes = [
      'nodes',
      'sources',
      'exposures',
      'groups',
      'metrics',
      'semantic_models',
      'saved_queries',
    ].flatMap((section) =>
      Object.entries(theirs[section])
        .filter(([, node]) => node.config.enabled !== false)
        .flatMap(([id]) => [`graph.${section}['${id}']`, `graph.${section}['${id}'].config`]),
    );
    const { names, filters, tests } = JSON.parse(
      execFileSync(toolPath('python'), [join(__dirname, 'context-names.py'), MODEL], {
        cwd: project.dir,
        env: { ...process.env, ...QUIET_ENV, DBT_TARGET_PATH: DBT_TARGET },
        input: JSON.stringify([...VALUES, ...nodes]),
        encoding: 'utf8',
      }),
    );
    const workspace = new Workspace('compile', { projectDir: project.dir }, SILENT);
    const context = workspace
      .compilerFor([], undefined)
      .contextOf(workspace.project.graph.nodes.get(MODEL), ONE_ROW);
    const outcomeOf = (expression: string) => {
      const prelude = "{% call statement('r') %}select{% endcall %}{% set result = load_result('r') %}";
      try {
        return compileSql(`${prelude}{{ ${expression} }}`, { file: 'probe' }).render(context);
      } catch (error) {
        return /is not supported by headwater/.test(error.message) ? 'refused' : error.message;
      }
    };
    const probes = Object.entries<string[]>(names).flatMap(([owner, members]) =>
      members
        .filter((name) => !name.startsWith('_'))
        .map(
          (name) =>
            `${owner ? `(${owner})${name.includes('-') ? `['${name}']` : `.${name}`}` : name} is defined`,
        ),
    );
    expect(probes.length).toBeGreaterThan(3000);
    expect(probes.filter((probe) => !['True', 'refused'].includes(outcomeOf(probe)))).toEqual([]);
    const uses = [
      ...filters.map((name) => `'' | ${name}`),
      ...tests.map((name) => `[''] | select('${name}') | list`),
    ];
    expect(uses.filter((use) => /there is no (filter|test)/.test(outcomeOf(use)))).toEqual([]);
    expect(['this.no_such_thing is defined', 'adapter.behavior is defined'].map(outcomeOf)).toEqual([
      'False',
      'refused',
    ]);
  });
});

test.each([
  ['select  a,b\nfrom t', 'select a , b from t', true],
  ["select 'a b'", "select 'a  b'", false],
  ['select a b', 'select ab', false],
  ['select 1 -- note\n+ 2', 'select 1 -- note + 2', false],
])('%j and %j are the same up to white space: %s', (one, other, same) => {
  expect(withoutSpace(one) === withoutSpace(other)).toBe(same);
});
