// The same views, as each tool's project.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, TerraformStack } from 'cdktf';
import { MaterializeProvider, View } from '../index';

const LAYERS = 4;

type Reference = (name: string) => string;

interface Model {
  readonly name: string;
  readonly query: (reference: Reference) => string;
}

/** Four layers of views. Each view above the first joins two of the layer below. */
function models(count: number): Model[] {
  const width = Math.ceil(count / LAYERS);
  const nameOf = (index: number): string => `m${String(index).padStart(5, '0')}`;
  return Array.from({ length: count }, (_, index) => {
    const below = index - width;
    const neighbour = below - (below % width) + ((below + 1) % width);
    const query = (reference: Reference): string =>
      below < 0
        ? `SELECT ${index} AS id, ${index % 97} AS amount`
        : `SELECT a.id, a.amount + b.amount AS amount FROM ${reference(nameOf(below))} a ` +
          `JOIN ${reference(nameOf(neighbour))} b ON a.id <> b.id WHERE a.amount > ${index % 7}`;
    return { name: nameOf(index), query };
  });
}

export function writeFiles(dir: string, files: Readonly<Record<string, string>>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

export function dbtProject(dir: string, count: number): string {
  const from = (name: string, filter = ''): string => `"{{ env_var('MZ_${name}')${filter} }}"`;
  const output = `{type: materialize, host: ${from('HOST')}, port: ${from('PORT', ' | int')}, user: ${from('USERNAME')},
      password: ${from('PASSWORD')}, dbname: ${from('DATABASE')}, sslmode: ${from('SSLMODE')}, schema: public, threads: 4}`;
  return writeFiles(dir, {
    'dbt_project.yml': 'name: bench\nprofile: bench\nconfig-version: 2\n',
    'profiles.yml': `bench:\n  target: local\n  outputs:\n    local: ${output}\n`,
    ...Object.fromEntries(
      models(count).map(({ name, query }) => [
        `models/${name}.sql`,
        query((input) => `{{ ref('${input}') }}`),
      ]),
    ),
  });
}

/** Changes one model of the first layer, which nine others read. */
export function editDbtProject(dir: string, mark: string): void {
  writeFiles(dir, { 'models/m00000.sql': `SELECT 0 AS id, length('${mark}') AS amount` });
}

/** Synthesized here, once: its app only links to the result, so that a plan is timed without the synth. */
export function cdktfProject(dir: string, count: number, database: string): string {
  const app = new App({ outdir: join(dir, 'synth') });
  const stack = new TerraformStack(app, 'bench');
  new MaterializeProvider(stack, 'materialize', { database });
  for (const { name, query } of models(count)) new View(stack, name, { statement: query((input) => input) });
  app.synth();
  return writeFiles(dir, {
    'cdktf.json': JSON.stringify({ app: 'exec ln -s "$PWD"/synth/* "$CDKTF_OUTDIR"' }),
  });
}

function hclFolder(dir: string, provider: string, source: string, resources: readonly string[]): string {
  const head = `terraform {\n  required_providers {\n    ${provider} = { source = "${source}" }\n  }\n}\n`;
  return writeFiles(dir, { 'main.tf': [head, `provider "${provider}" {}\n`, ...resources].join('\n') });
}

export function hclProject(dir: string, count: number, source: string): string {
  const resources = models(count).map(({ name, query }) => {
    const statement = query((input) => `\${materialize_view.${input}.name}`);
    return `resource "materialize_view" "${name}" {\n  name = "${name}"\n  statement = "${statement}"\n}\n`;
  });
  return hclFolder(dir, 'materialize', source, resources);
}

/** Each view reads the one before, so Terraform sends them one at a time. */
export function chainProject(dir: string, count: number, source: string): string {
  const resources = Array.from({ length: count }, (_, index) => {
    const statement = index === 0 ? 'SELECT 1 AS n' : `SELECT n FROM \${materialize_view.v${index - 1}.name}`;
    return `resource "materialize_view" "v${index}" {\n  name = "v${index}"\n  statement = "${statement}"\n}\n`;
  });
  return hclFolder(dir, 'materialize', source, resources);
}

/** The same values and the same graph, in resources that do nothing. */
export function nullProject(dir: string, count: number): string {
  const resources = models(count).map(({ name, query }) => {
    const statement = query((input) => `\${null_resource.${input}.triggers.name}`);
    return `resource "null_resource" "${name}" {\n  triggers = { name = "${name}", statement = "${statement}" }\n}\n`;
  });
  return hclFolder(dir, 'null', 'hashicorp/null', resources);
}
