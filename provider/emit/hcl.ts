import { groupBy } from '../../core/collections';
import type { Emitted } from '../../core/emit';
import { formatName, type Resource } from '../../core/model';
import { PROVIDER_SOURCE } from '../install';
import { BodyWriter, importBlock, resourceBlock, terraformAddress } from './hcl-resources';
import { Expression, type HclBlock, type HclItem, printBlock } from './hcl-syntax';
import type { Entry, Outline } from './outline';
import { KEEP_SECRET_ADVICE, secretVariables, type StackChoices, TERRAFORM_IGNORES } from './stack-choices';
import { factsOf, isOuterKind } from '../../core/sql';

const FILES: Partial<Record<Resource['kind'], string>> = {
  cluster: 'clusters',
  replica: 'clusters',
  database: 'schemas',
  schema: 'schemas',
  secret: 'connections',
  connection: 'connections',
  source: 'sources',
  export: 'sources',
  webhook: 'sources',
  type: 'tables',
  table: 'tables',
  view: 'views',
  'materialized-view': 'views',
  index: 'views',
};

function fileOf(kind: Resource['kind']): string {
  // An item of any other kind gets a file of its own, named by its plural.
  const plural = isOuterKind(kind) ? undefined : factsOf(kind)?.plural;
  return FILES[kind] ?? plural?.toLowerCase().replaceAll(' ', '_') ?? 'access';
}

/** What is rebuilt when a relation that it reads is replaced. */
function isReader(resource: Resource): boolean {
  return 'query' in resource || 'from' in resource || resource.kind === 'index';
}

/** A folder of HCL, with a file for each family of resources. */
export function emitHcl(outline: Outline, { provider }: StackChoices): Emitted {
  const variables = secretVariables(outline.entries);
  const imports = outline.entries.flatMap(({ importId, ...entry }) =>
    importId === undefined ? [] : importBlock(terraformAddress(entry), importId),
  );
  const families = groupBy(outline.entries, ({ description }) => fileOf(description.kind));
  const blocks: [string, (HclBlock | string)[]][] = [
    ['main', [terraformBlock(variables.size > 0), providerBlock(outline, provider)]],
    ['variables', [...variables.values()].map(variableBlock)],
    ['imports', imports.length > 0 ? ['# Delete this file after the first apply.', ...imports] : []],
    ...[...families].map(([file, entries]): [string, HclBlock[]] => [
      file,
      entries.map((entry) => resourceOf(entry, outline, variables.get(entry))),
    ]),
  ];
  const files = blocks
    .filter(([, items]) => items.length > 0)
    .map(([file, items]): [string, string] => [
      `${file}.tf`,
      `${items.map((one) => (typeof one === 'string' ? one : printBlock(one))).join('\n\n')}\n`,
    ]);
  return {
    files: { ...Object.fromEntries(files), '.gitignore': `${TERRAFORM_IGNORES.join('\n')}\n` },
    leftOut: outline.leftOut,
  };
}

function terraformBlock(hasSecrets: boolean): HclBlock {
  const materialize = new Expression(`{ source = "${PROVIDER_SOURCE}" }`);
  return {
    header: 'terraform',
    body: [
      ['required_version', hasSecrets ? '>= 1.11' : '>= 1.5'],
      { header: 'required_providers', body: [['materialize', materialize]] },
    ],
  };
}

function providerBlock({ entries }: Outline, provider: StackChoices['provider']): HclBlock {
  const readers = entries.flatMap(({ declaration: [main] }) =>
    isReader(main) && 'name' in main ? formatName(main.name) : [],
  );
  const declared: HclItem[] = readers.length > 0 ? [['declared_names', readers]] : [];
  return { header: 'provider "materialize"', body: [...Object.entries(provider), ...declared] };
}

function variableBlock(name: string): HclBlock {
  return {
    header: `variable "${name}"`,
    body: [
      ['type', new Expression('string')],
      ['default', new Expression('null')],
      ['sensitive', true],
      ['ephemeral', true],
    ],
  };
}

function resourceOf(entry: Entry, outline: Outline, variable: string | undefined): HclBlock {
  const writer = new BodyWriter((address) => outline.entryFor(address));
  const value = variable && { value_wo: new Expression(`var.${variable}`), value_wo_version: 1 };
  const body = writer.write(entry.description.block, { ...entry.attributes, ...value });
  const unseen = outline.inputsOf(entry).filter((input) => !writer.referred.has(input));
  if (unseen.length > 0)
    body.push(['depends_on', unseen.map((input) => new Expression(terraformAddress(input)))]);
  if (variable && entry.importId !== undefined)
    body.push({
      header: 'lifecycle',
      body: [`# ${KEEP_SECRET_ADVICE}\nignore_changes = [value_wo_version]`],
    });
  return resourceBlock(entry, body);
}
