import type { Catalog } from '../../core';
import { groupBy } from '../../core/collections';
import {
  Draft,
  type Edit,
  type ReadFile,
  readsOf,
  type Rewriting,
  type TableForm,
  Unrewritable,
} from '../../core/emit';
import { formatName, hasSingleOutput, type Resource, sameName } from '../../core/model';
import { itemsOf, labelsOf, nameOf, valueOf } from '../stack/hcl-tree';
import { appended, blocksAround, extended, literalOf, replacement, usesOf } from './hcl-editing';
import { type Found, HclModule, splitAddress } from './hcl-module';
import { importBlock } from './hcl-resources';
import { Expression, hclValue, printBlock, printBody } from './hcl-syntax';
import { importIdOf } from './outline';
import { type RewrittenBlock, SourceSplitter } from './rewrite-source-block';

/** A project, with whole names, and what it runs against. */
export interface HclProject {
  readonly dir: string;
  readonly resources: readonly Resource[];
  readonly catalog: Catalog;
  readonly read: ReadFile;
}

/** One instance of a source's resource. A module that is called twice has two. */
interface Instance extends RewrittenBlock {
  readonly form: TableForm;
  readonly prefix: string;
}

/** What a reference to a Kafka or counter source asks of the data, which the table has now. */
const OF_THE_DATA = [undefined, 'name', 'schema_name', 'database_name', 'qualified_sql_name', 'comment'];

/** Gives each subsource a resource of its own. The files are spliced, so all else in them stays as it is. */
export async function rewriteHcl(forms: readonly TableForm[], project: HclProject): Promise<Rewriting> {
  const draft = new Draft(project.read);
  const root = new HclModule(project.dir, '.', draft);
  const located: { form: TableForm; module: HclModule; key: string }[] = [];
  for (const form of forms) {
    const { prefix, type, label } = splitAddress(form.legacy.origin);
    await root.descend(prefix).then(
      (module) => located.push({ form, module, key: `${module.folder} ${type}.${label}` }),
      (error: unknown) => draft.skip(form, error),
    );
  }
  const imports: string[] = [];
  for (const group of groupBy(located, ({ key }) => key).values()) {
    const own = group.map(({ form }) => form);
    try {
      const instances = await rewriteResource(own, group[0]?.module ?? root, root, project);
      for (const { form, frozen, prefix, tables } of instances) {
        draft.rewritten.push(form);
        if (frozen.length > 0)
          draft.note(
            form,
            `${frozen.join(' and ')} had expressions, and the tables have their present values.`,
          );
        for (const { table, address, key } of tables.filter((one) => project.catalog.export(one.table.name)))
          imports.push(printBlock(importBlock(prefix + address + key, importIdOf(table, project.catalog))));
      }
    } catch (error) {
      for (const form of own) draft.skip(form, error);
    }
  }
  if (imports.length > 0) {
    const path = 'source_table_imports.tf';
    const before = (await root.files()).find((file) => file.path === path)?.text.trimEnd();
    const heading = '# These are on the server already. Delete this file after the next apply.';
    draft.files[path] = `${[before ?? heading, ...imports].join('\n\n')}\n`;
  }
  return draft;
}

async function rewriteResource(
  forms: readonly TableForm[],
  module: HclModule,
  root: HclModule,
  { resources }: HclProject,
): Promise<Instance[]> {
  const { type, label, key } = splitAddress(forms[0]?.legacy.origin);
  const [found, override] = await module.blocks('resource', type, label);
  if (key !== undefined) throw new Unrewritable('it has `count` or `for_each`');
  if (override) throw new Unrewritable('an override file has a part of it');
  if (!found || found.block.hasError)
    throw new Unrewritable('it is in JSON, or in HCL that only Terraform reads');
  const instances: Instance[] = [];
  for (const form of forms) {
    const split = await new SourceSplitter(form, found.block, found.text, await module.labels()).split();
    instances.push({ ...split, form, prefix: splitAddress(form.legacy.origin).prefix });
  }
  const [first] = instances;
  if (!first || !instances.every(({ text }) => text === first.text))
    throw new Unrewritable('its module is called several times, and would need other code for each');

  const alias = valueOf(found.block, 'provider')?.text.split('.')[1];
  const isSingle = hasSingleOutput(first.form.legacy.ingestion);
  const move = printBlock({
    header: 'moved',
    body: [
      ['from', new Expression(`${type}.${label}`)],
      ['to', new Expression(first.address)],
    ],
  });
  module.edit(found, [replacement(found.block, isSingle ? `${first.text}\n\n${move}` : first.text)]);
  if (isSingle) {
    await redirectUses(module, type, label, first);
    await declareExports(root, alias, instances, resources);
  }
  for (const instance of instances) await orderReaders(module, instance, resources);
  return instances;
}

async function redirectUses(module: HclModule, type: string, label: string, to: Instance): Promise<void> {
  for (const file of await module.files()) {
    const edits = usesOf(type, file.tree)
      .filter(({ name }) => name === label)
      .flatMap((use): Edit[] => {
        const [outer, inner] = blocksAround(use.node);
        const kind = outer && nameOf(outer);
        if (kind === 'moved') return [];
        const isTable = outer && labelsOf(outer)[0]?.startsWith('materialize_source_table_');
        const meansSource = kind === 'import' || (isTable && (!inner || nameOf(inner) === 'source'));
        const table = !meansSource && OF_THE_DATA.includes(use.attribute) ? to.tables[0] : undefined;
        return [{ ...use, text: (table ?? to).address }];
      });
    module.edit(file, edits);
  }
}

/** Until the server migrates, such a source is found through its tables, and Terraform sends one resource at a time. */
async function declareExports(
  root: HclModule,
  alias: string | undefined,
  instances: readonly Instance[],
  resources: readonly Resource[],
): Promise<void> {
  const pairs = instances.flatMap(({ form: { legacy, source } }) =>
    resources.flatMap((one) =>
      one.kind === 'export' && sameName(one.source, legacy.name)
        ? [[formatName(one.name), formatName(source.name)] as const]
        : [],
    ),
  );
  const attribute = ['declared_exports', Object.fromEntries(pairs)] as const;
  const providers = await root.blocks('provider', 'materialize');
  const provider = providers.find(({ block }) => literalOf(block, 'alias') === alias);
  if (!provider) {
    const files = await root.files();
    const file = files.find(({ tree }) => itemsOf(tree, 'terraform').length > 0) ?? files[0];
    const text = `\n\n${printBlock({ header: 'provider "materialize"', body: [attribute] })}\n`;
    if (file) root.edit(file, [{ start: file.text.trimEnd().length, end: file.text.length, text }]);
    return;
  }
  const given = valueOf(provider.block, 'declared_exports');
  const elements = pairs.map((pair) => pair.map(hclValue).join(' = '));
  if (!given) root.edit(provider, appended(provider.block, printBody([attribute]), provider.text));
  else if (given.firstChild?.type === 'collection_value')
    root.edit(provider, [extended(given, elements, provider.text)]);
  else root.edit(provider, [replacement(given, `merge(${given.text}, { ${elements.join(', ')} })`)]);
}

/** What waited for the source to have a subsource must now wait for the table. */
async function orderReaders(
  module: HclModule,
  { tables, prefix }: Instance,
  resources: readonly Resource[],
): Promise<void> {
  for (const reader of resources) {
    const { type, label, ...place } = splitAddress(reader.origin);
    const inputs = place.prefix === prefix ? readsOf(reader) : [];
    const read = tables.filter(({ table }) => inputs.some((name) => sameName(name, table.name)));
    const [found] = read.length > 0 ? await module.blocks('resource', type, label) : [];
    const missing = found
      ? [...new Set(read.map(({ address }) => address))].filter((one) => !refersTo(found, one))
      : [];
    if (!found || missing.length === 0) continue;
    const given = valueOf(found.block, 'depends_on');
    const line = printBody([['depends_on', missing.map((address) => new Expression(address))]]);
    module.edit(
      found,
      given ? [extended(given, missing, found.text)] : appended(found.block, line, found.text),
    );
  }
}

function refersTo({ block }: Found, address: string): boolean {
  const { type, label } = splitAddress(address);
  return usesOf(type, block).some(({ name }) => name === label);
}
