import type { Construct } from 'constructs';
import {
  type Address,
  type Name,
  defaultProgressName,
  generatorOutputs,
  hasSingleOutput,
  item,
  sibling,
} from '../../core/model';
import { type Generator, type Ingestion, printName } from '../../core/sql';
import type { ResourceDescription } from '../schema';
import * as kinds from '../schema/kinds';
import type { Plain } from '../schema/values';
import { blocksIn, nameIn } from './identity';
import { ANY_NAME } from './inventory';
import type { PropsOf } from './prop-types';
import { MaterializeResource } from './resource';

export type Connector = Ingestion['connector'];

/** What a `Subsource` adds to its source. */
export interface SubsourceEntry {
  readonly table: Plain;
  readonly textColumns: readonly Name[];
  readonly excludeColumns: readonly Name[];
}

type SourceProps<Described extends ResourceDescription> = Omit<PropsOf<Described>, 'noTables'>;

/** For sources that take no `table` blocks. */
interface NoTables {
  /** `[]` says that the source has no tables of its own. */
  readonly tables?: readonly [];
}

/** `tables: []` means no tables of its own. A table given as a string is `table` or `schema.table`. */
export abstract class Source<Of extends Connector = Connector> extends MaterializeResource {
  readonly #subsources: SubsourceEntry[] = [];

  protected constructor(
    scope: Construct,
    id: string,
    readonly connector: Of,
    description: ResourceDescription,
    { tables, ...props }: { readonly tables?: readonly unknown[] },
  ) {
    const none = Array.isArray(tables) && tables.length === 0;
    const listed = Array.isArray(tables) ? tables.map(tableProps) : tables;
    const all: object = { ...props, ...(none ? { noTables: true } : { tables: listed }) };
    super(scope, id, description, all);
  }

  /** @internal */
  addSubsource(entry: SubsourceEntry): void {
    this.#subsources.push(entry);
    this.inventory.changed();
  }

  /** @internal Whether the server's migration, or a rewrite, gives its name to a table. */
  isFoundThroughTables(): boolean {
    return (
      this.connector === 'kafka' ||
      (this.connector === 'load-generator' && hasSingleOutput(this.#generator()))
    );
  }

  /** @internal */
  override attributes(): Plain {
    const given = super.attributes();
    const columns = (attribute: string, list: 'textColumns' | 'excludeColumns'): Plain => {
      const added = this.#subsources.flatMap((entry) => entry[list].map((column) => printName(column)));
      return added.length > 0 ? { [attribute]: [given[attribute] ?? [], added].flat() } : {};
    };
    const tables = [...[given.table ?? []].flat(), ...this.#subsources.map(({ table }) => table)];
    return {
      ...given,
      ...(tables.length > 0 && { table: tables.map((table) => this.#withUpstreamSchema(table)) }),
      ...columns('text_columns', 'textColumns'),
      ...columns(this.connector === 'mysql' ? 'ignore_columns' : 'exclude_columns', 'excludeColumns'),
    };
  }

  /** @internal */
  override declares(): Address[] {
    const [database_name, schema_name] = this.nameParts;
    const subsources = blocksIn(this.attributes().table).map((table) =>
      nameIn({ database_name, schema_name, name: table.upstream_name, ...table }),
    );
    return [this.nameParts, ...subsources].map(item);
  }

  /** @internal */
  override mayCreate(): Address[] {
    const { expose_progress: progress, all_tables: all, no_tables: none, table } = this.attributes();
    const byDefault = !none && !table;
    const generated =
      byDefault && this.connector === 'load-generator' ? (generatorOutputs(this.#generator()) ?? []) : [];
    const upstream = all || (byDefault && this.connector === 'sql-server') ? [ANY_NAME] : [];
    const outputs = [...generated, ...upstream].map((name) => sibling(this.nameParts, name));
    return [progress ? nameIn(progress) : defaultProgressName(this.nameParts), ...outputs].map(item);
  }

  /** A legacy source that held its data had the name that one of its tables has now. */
  protected override earlierAddresses(): string[] {
    const tables = this.isFoundThroughTables() ? this.inventory.tablesOf(this.nameParts) : [];
    const legacy = tables.map(
      ({ nameParts }) => `${this.terraformResourceType}.${this.logicalIdOf(nameParts)}`,
    );
    return [...super.earlierAddresses(), ...legacy.sort()];
  }

  /** In HCL the default is the source's own schema, which seldom is the upstream's. */
  #withUpstreamSchema(table: unknown): unknown {
    return this.connector === 'postgres' && typeof table === 'object'
      ? { upstream_schema_name: 'public', ...table }
      : table;
  }

  #generator(): Ingestion {
    const generator = String(super.attributes().load_generator_type).toUpperCase() as Generator;
    return { connector: 'load-generator', generator, options: [] };
  }
}

function tableProps(table: unknown): unknown {
  if (typeof table !== 'string') return table;
  const [, upstreamSchemaName, upstreamName = table] = /^([^.$]+)\.(.+)$/.exec(table) ?? [];
  return { upstreamSchemaName, upstreamName };
}

export class PostgresSource extends Source<'postgres'> {
  constructor(scope: Construct, id: string, props: SourceProps<typeof kinds.postgresSource>) {
    super(scope, id, 'postgres', kinds.postgresSource, props);
  }
}

export class MySqlSource extends Source<'mysql'> {
  constructor(scope: Construct, id: string, props: SourceProps<typeof kinds.mysqlSource>) {
    super(scope, id, 'mysql', kinds.mysqlSource, props);
  }
}

export class SqlServerSource extends Source<'sql-server'> {
  constructor(scope: Construct, id: string, props: SourceProps<typeof kinds.sqlServerSource>) {
    super(scope, id, 'sql-server', kinds.sqlServerSource, props);
  }
}

export class KafkaSource extends Source<'kafka'> {
  constructor(scope: Construct, id: string, props: SourceProps<typeof kinds.kafkaSource> & NoTables) {
    super(scope, id, 'kafka', kinds.kafkaSource, props);
  }
}

export class LoadGeneratorSource extends Source<'load-generator'> {
  constructor(scope: Construct, id: string, props: SourceProps<typeof kinds.loadGeneratorSource>) {
    super(scope, id, 'load-generator', kinds.loadGeneratorSource, props);
  }
}
