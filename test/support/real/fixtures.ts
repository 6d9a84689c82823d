import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse as parsePath } from 'node:path';
import { parse } from 'csv-parse/sync';
import { FixtureFolder } from '../../../sandbox/upstream/fixtures/folder';
import { readTopic } from '../../../sandbox/upstream/fixtures/topics';

export type Fixtures = ReturnType<typeof readFixtures>;

/** What a folder of the sandbox's fixtures holds, in the form that a real upstream is filled from. */
export function readFixtures(path: string) {
  const folder = new FixtureFolder(path);
  const { tables, publications, topics } = folder.manifest();
  const filesIn = (section: string) =>
    existsSync(join(path, section)) ? readdirSync(join(path, section)).map(parsePath) : [];
  const topicNames = new Set([...Object.keys(topics), ...filesIn('topics').map(({ name }) => name)]);
  return {
    tables: Object.entries(tables).map(([qualified, table]) => {
      const [schema, name] = qualified.split(/\.(.*)/);
      return { ...table, schema, name, rows: rowsOf(folder.file('tables', qualified, ['.csv', '.jsonl'])) };
    }),
    publications,
    topics: [...topicNames].map((name) => ({ name, ...readTopic(folder, name) })),
    subjects: filesIn('subjects').map(({ name, base, ext }) => ({
      name,
      schemaType: ext === '.proto' ? 'PROTOBUF' : 'AVRO',
      schema: readFileSync(join(path, 'subjects', base), 'utf8'),
    })),
  };
}

function rowsOf(file?: { path: string; text: string }): Record<string, unknown>[] {
  if (!file) return [];
  if (file.path.endsWith('.jsonl')) return file.text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
  const cast = (value: string, { quoting }) => (value === '' && !quoting ? null : value);
  return parse(file.text, { columns: true, skip_empty_lines: true, trim: true, cast });
}

/** What stands between the brackets of `CREATE TABLE`. */
export function tableElements(table: Fixtures['tables'][number], quote: (name: string) => string) {
  const key = (kind: string, columns: string[]) => (columns.length ? `${kind} (${columns.map(quote)})` : []);
  return [
    Object.entries(table.columns).map(([name, type]) => `${quote(name)} ${type}`),
    key('PRIMARY KEY', table.primary_key),
    table.unique.flatMap((columns) => key('UNIQUE', columns)),
  ]
    .flat()
    .join(', ');
}
