import type { Problems } from '../problems';
import { isRecord, listOf } from './config';
import type { Config } from './config';
import type { Entry } from './properties';
import type { SourceProperties } from './property-schemas';

type Source = Entry<SourceProperties>;

/** An entry that says `overrides: PACKAGE` is no source of its own. It changes the source of its name in that package. */
export function withOverrides(entries: readonly Source[], problems: Problems): Source[] {
  const overrides = entries.filter(({ value }) => value.overrides !== undefined);
  const sources = entries.filter((entry) => !overrides.includes(entry));
  const isFor = (override: Source, { file, value }: Source): boolean =>
    override.value.overrides === file.package.name && override.value.name === value.name;
  for (const override of overrides.filter((one) => !sources.some((source) => isFor(one, source)))) {
    const { name, overrides: pkg = '' } = override.value;
    problems.warn(
      override.placeOf(['overrides']),
      `the package '${pkg}' has no source '${name}' to override`,
      'UnusedTables',
    );
  }
  return sources.map((source) =>
    overrides.filter((override) => isFor(override, source)).reduce(overridden, source),
  );
}

function overridden(source: Source, { value, written }: Source): Source {
  const tables = source.value.tables.map((table) => {
    const index = value.tables.findIndex(({ name }) => name === table.name);
    return { ...table, ...asWritten(value.tables[index], listOf(written.tables)[index]) };
  });
  return { ...source, value: { ...source.value, ...asWritten(value, written), tables } };
}

/** Without the keys that have only their default. */
function asWritten(value: Config | undefined, written: unknown): Config {
  return Object.fromEntries(
    Object.entries(value ?? {}).filter(([key]) => isRecord(written) && key in written),
  );
}
