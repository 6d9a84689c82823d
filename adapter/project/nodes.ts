import type { Name } from '../../core/model/name';
import type { Place, Template } from '../jinja';
import type { Config } from './config';
import type { ColumnProperties, Constraint, Fixture, UnitTestProperties } from './property-schemas';

export interface RelationName {
  readonly database: string;
  readonly schema: string;
  readonly identifier: string;
  /** Which parts print in quotes. All do, unless the project says otherwise. */
  readonly quoting: Quoting;
}

export type Quoting = Readonly<Partial<Record<'database' | 'schema' | 'identifier', boolean>>>;

/** The name as the server reads it: a part without quotes folds to lower case. */
export function catalogName(relation: RelationName): Name {
  return (['database', 'schema', 'identifier'] as const).map((part) =>
    relation.quoting[part] === false ? relation[part].toLowerCase() : relation[part],
  );
}

export type Version = string | number;

/** A call of `ref()` or `source()`. */
export type Reference =
  | {
      readonly type: 'ref';
      readonly name: string;
      readonly package: string | undefined;
      readonly version: Version | undefined;
      readonly place: Place;
    }
  | { readonly type: 'source'; readonly source: string; readonly name: string; readonly place: Place };

interface Declared<Type extends string> {
  readonly resourceType: Type;
  readonly id: string;
  readonly name: string;
  readonly packageName: string;
  readonly fqn: readonly string[];
  /** Relative to its package. */
  readonly file: string;
  /** Relative to the folder for its type, such as `models`. */
  readonly path: string;
  readonly place: Place;
  readonly config: Config;
  /** The config before Jinja, which is the same for every target: what `state:modified` compares. */
  readonly unrenderedConfig: Config;
  readonly tags: readonly string[];
  readonly description: string;
  /** The ids of the docs blocks that the description quotes. */
  readonly docBlocks?: readonly string[];
  readonly references: readonly Reference[];
  /** The ids of the parents that no `ref()` or `source()` names, such as an exposure's metrics. */
  readonly parentIds?: readonly string[];
  /** Its fields in dbt's manifest that nothing here depends on, and that are only handed on. */
  readonly details?: Config;
}

interface Documented {
  readonly relation: RelationName;
  readonly columns: readonly ColumnProperties[];
  /** The properties file that describes it, relative to its package. */
  readonly patchFile?: string;
}

interface Templated {
  readonly relation: RelationName;
  readonly code: string;
  /** Absent if the code does not parse, which is then among the project's problems, or if there is a refusal. */
  readonly template: Template | undefined;
  /** Why it cannot be compiled here, with the place. That stops this node, and not the project. */
  readonly refusal?: string;
  /** The ids of the macros that its code and hooks name. */
  readonly macros: readonly string[];
  /** The vars that it read while it was parsed. */
  readonly vars: readonly string[];
  readonly configCalls: Config;
}

export interface Model extends Declared<'model'>, Documented, Templated {
  readonly constraints: readonly Constraint[];
  readonly version?: Version;
  readonly latestVersion?: Version;
  readonly deprecationDate?: Date;
  /** On the latest version: the view that stands for it under the model's bare name. */
  readonly pointer?: RelationName;
}

export interface Seed
  extends Declared<'seed'>, Documented, Pick<Templated, 'macros' | 'vars' | 'configCalls'> {
  readonly absolutePath: string;
}

export interface DataTest extends Declared<'test'>, Templated {
  readonly generic?: {
    readonly name: string;
    readonly namespace: string | undefined;
    readonly arguments: Readonly<Record<string, unknown>>;
    readonly column: string | undefined;
    /** The id of the model, seed or source under which it is written. */
    readonly subject: string;
  };
}

export interface UnitTest extends Declared<'unit_test'> {
  readonly given: readonly {
    readonly input: Reference | 'this';
    readonly written: string;
    readonly fixture: Fixture;
  }[];
  readonly expect: Fixture;
  readonly overrides: UnitTestProperties['overrides'];
}

export interface SourceTable extends Declared<'source'>, Documented {
  readonly sourceName: string;
}

export type Analysis = Declared<'analysis'> & Documented & Templated;

/** An `on-run-start` or `on-run-end` hook. */
export interface Operation extends Declared<'operation'>, Templated {
  readonly when: 'on-run-start' | 'on-run-end';
  readonly index: number;
}

export type Exposure = Declared<'exposure'>;

/** It can be compiled and referred to, but not built. */
export type Snapshot = Declared<'snapshot'> & Documented & Templated;

/** A part of dbt's semantic layer. Nothing is built for it, but it can be selected. */
export type SemanticNode = Declared<'semantic_model' | 'metric' | 'saved_query'>;

export type TemplatedNode = Model | DataTest | Analysis | Operation | Snapshot;

export type RelationNode = Model | Seed | SourceTable | Snapshot;

export type Node = TemplatedNode | Seed | UnitTest | SourceTable | Exposure | SemanticNode;

export function isEphemeral(node: Node): boolean {
  return node.resourceType === 'model' && node.config.materialized === 'ephemeral';
}

export function isPython({ file }: Pick<Node, 'file'>): boolean {
  return file.toLowerCase().endsWith('.py');
}

export function sameVersion(a: Version | undefined, b: Version | undefined): boolean {
  return String(a) === String(b);
}

/** The name for messages: `orders`, `orders.v2` or `shop.orders`. */
export function labelOf(node: Node): string {
  if (node.resourceType === 'source') return `${node.sourceName}.${node.name}`;
  return node.resourceType === 'model' && node.version !== undefined
    ? `${node.name}.v${node.version}`
    : node.name;
}
