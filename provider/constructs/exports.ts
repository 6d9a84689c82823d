import { type ITerraformDependable, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { type Name, lastPart, parentOf } from '../../core/model';
import { quoteName } from '../../core/sql';
import { formatProblem } from '../schema';
import * as kinds from '../schema/kinds';
import { TABLE_TYPES } from '../schema/lookup';
import { nameIn } from './identity';
import type { Named, PropsOf } from './prop-types';
import { PropReader, isNamed } from './props';
import { reportAtSynth } from './report';
import { MaterializeResource } from './resource';
import { type Connector, Source } from './sources';

type TableProps<Of extends Connector> = Omit<PropsOf<(typeof TABLE_TYPES)[Of]>, 'source' | 'upstreamName'> &
  ({ readonly source: Source<Of> } | { readonly source: string; readonly connector: Of }) &
  (Of extends 'kafka'
    ? unknown
    : { /** The upstream table. If omitted, the same as `name`. */ readonly upstreamName?: string });

/** They depend on the source's connector. A source that is given by name needs `connector` too. */
export type SourceTableProps = { [Of in Connector]: TableProps<Of> }[Connector];

/** A table that a source feeds. It is in the source's schema unless you name another. */
export class SourceTable extends MaterializeResource {
  constructor(scope: Construct, id: string, props: SourceTableProps) {
    const { connector: stated, ...own } = props as SourceTableProps & { connector?: Connector };
    const { source } = own;
    const connector = source instanceof Source ? source.connector : stated;
    const known = connector !== undefined && connector in TABLE_TYPES;
    const single = source instanceof Source ? source.isFoundThroughTables() : connector === 'kafka';
    const defaults = {
      ...(isNamed(source) && { schema: { nameParts: parentOf(source.nameParts) } }),
      ...(source instanceof Source && { provider: source.provider }),
      ...(!single && { upstreamName: own.name ?? id }),
    };
    super(scope, id, TABLE_TYPES[known ? connector : 'postgres'], { ...defaults, ...own });
    if (!known) {
      const message = `source: give a source's construct, or its name with a \`connector\`: ${Object.keys(TABLE_TYPES).join(', ')}`;
      reportAtSynth(this.cdktfStack, () => [[this, message]]);
    }
  }
}

const SUBSOURCE_PROPS = [
  'name',
  'schema',
  'database',
  'upstreamName',
  'upstreamSchemaName',
  'textColumns',
  'excludeColumns',
  'comment',
] as const;

export type SubsourceProps = Pick<TableProps<'postgres'>, (typeof SUBSOURCE_PROPS)[number]> & {
  readonly source: Source<Exclude<Connector, 'kafka'>>;
};

/**
 * An upstream table in the legacy form: a `table` block of its source, and no resource of its own.
 * Its props are those of a `SourceTable`, so changing the class is the whole rewrite.
 */
export class Subsource extends Construct implements Named, ITerraformDependable {
  readonly nameParts: Name;
  readonly source: Source;

  constructor(scope: Construct, id: string, { source, ...props }: SubsourceProps) {
    super(scope, id);
    this.source = source;
    const usable = this.source instanceof Source && !this.source.isFoundThroughTables();
    const [database = '', schema = ''] = usable ? source.nameParts : [];
    const { block } = kinds.postgresTable;
    const reader = new PropReader(database);
    const name = props.name ?? id;
    const defaults = { name, upstreamName: name, schema: { nameParts: [database, schema] } };
    const { text_columns, exclude_columns, ...table } = reader.read(block, { ...defaults, ...props });
    this.nameParts = nameIn(table);

    const upstream = [table.upstream_schema_name, table.upstream_name].filter(
      (part) => typeof part === 'string',
    );
    const qualified = (columns: unknown): Name[] =>
      [columns ?? []].flat().map((column) => [...upstream, column as string]);
    const foreign = Object.keys(props).filter((prop) => !SUBSOURCE_PROPS.some((known) => known === prop));
    const problems = [
      ...(usable
        ? []
        : ['source: must be the construct of a database source, or of a generator with several outputs']),
      ...foreign.map((prop) => `${prop}: is not a prop. The props are source, ${SUBSOURCE_PROPS.join(', ')}`),
      ...reader.problems.filter(({ path }) => !foreign.includes(String(path[0]))).map(formatProblem),
    ];
    if (usable && source.cdktfStack !== TerraformStack.of(this))
      problems.push('source: must be in the same stack');
    reportAtSynth(TerraformStack.of(this), () => problems.map((problem) => [this, problem]));
    if (problems.length > 0) return;
    source.addSubsource({
      table,
      textColumns: qualified(text_columns),
      excludeColumns: qualified(exclude_columns),
    });
  }

  get name(): string {
    return lastPart(this.nameParts);
  }

  /** The whole name, quoted for SQL. */
  get qualifiedName(): string {
    return quoteName(this.nameParts);
  }

  /** To depend on a subsource is to depend on its source. */
  get fqn(): string {
    return this.source.fqn;
  }

  override toString(): string {
    return this.qualifiedName;
  }
}
