import { tagsOf } from './config';
import { fqnOf } from './find-files';
import { columnsOf, genericTests, testsOf } from './generic-tests';
import type { Node, SourceTable } from './nodes';
import { configure } from './parse-node';
import type { Draft, Loader } from './parse-node';
import type { Entry } from './properties';
import type { SourceProperties } from './property-schemas';
import { within } from './yaml-file';

/** The tables of one `sources:` entry, each followed by its generic tests. */
export function loadSource(loader: Loader, entry: Entry<SourceProperties>): Node[] {
  const { file, value: source } = entry;
  return source.tables.flatMap((table, index) => {
    const located = within(entry, ['tables', index], table);
    const draft = {
      resourceType: 'source',
      id: `source.${file.package.name}.${source.name}.${table.name}`,
      name: table.name,
      fqn: fqnOf(file, source.name, table.name),
      file: file.file,
      path: file.file,
      place: located.placeOf([]),
    } satisfies Draft;
    const configured = configure(loader, file.package, draft, { patches: [source.config, table.config] });
    const node: SourceTable = {
      ...draft,
      ...configured,
      tags: tagsOf(configured.tags, source.tags, table.tags).sort(),
      sourceName: source.name,
      description: table.description,
      columns: table.columns,
      references: [],
      relation: {
        database: source.database ?? loader.environment.profile.database,
        schema: source.schema ?? source.name,
        identifier: table.identifier ?? table.name,
        quoting: { ...source.quoting, ...table.quoting },
      },
    };
    return [
      node,
      ...genericTests(loader, node, { file, tests: testsOf(located), columns: columnsOf(located) }),
    ];
  });
}
