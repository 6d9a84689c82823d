import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import {
  type Address,
  formatName,
  keyOf,
  type Name,
  optionNamed,
  parentOf,
  type Replica,
  sameName,
} from '../../../model';
import { printName, RenameError, renameSchemaInQuery } from '../../../sql';
import type { Changes } from '../../compare/changes';
import type { Context } from '../../context';
import { rolesOf } from '../../checks/roles';
import type { Declared } from '../../dependents/readers';
import { contentsOf, defaultPrivilegesIn } from './basis';
import { replicasOf } from './sides';
import { isReproducible } from '../../kinds/traits';

/** What a deploy has to go on. */
export interface DeployInput {
  readonly changes: Changes;
  readonly project: Declared;
  readonly context: Context;
  /** Readers that stay on the old side, unless that would keep their inputs from being renamed. */
  readonly staying: readonly Name[];
  /** What an earlier run staged, which is in nobody's way. */
  readonly found: ReadonlySet<LiveObject>;
}

/**
 * A schema can be swapped if it holds only what the project can build again, and our role can make its twin.
 * Otherwise this ends a sentence with the obstacle, and says how to remove it.
 */
export function whyNoSchemaSwap(name: Name, input: DeployInput): string | undefined {
  return whyNotCopied(name, input) ?? whyNoTwin(name, input);
}

const OWN_SCHEMA = 'Give the models a schema of their own.';

function whyNotCopied(name: Name, { changes, project, context, found }: DeployInput): string | undefined {
  const { catalog } = context;
  const objects = [...changes.builds.values(), ...changes.kept.values()].map(({ object }) => object);
  const declared = objects.filter(
    (object) => object.name.length === 3 && sameName(parentOf(object.name), name),
  );
  const contents = contentsOf({ kind: 'schema', name }, catalog).filter((live) => !found.has(live));
  const selected = new Set(declared.map(keyOf));
  const isOurs = (live: LiveObject): boolean =>
    (selected.has(keyOf(live)) && live.kind !== 'unreadable') ||
    (isReproducible(live) && (live.kind === 'index' || project.isDeclared(live.name)));
  const fixed = declared.find((object) => !isReproducible(object)) ?? contents.find((live) => !isOurs(live));
  if (fixed)
    return `it holds ${formatName(fixed.name)}, which a deploy of this project cannot copy. ${OWN_SCHEMA}`;

  const readers = contents.flatMap((live) => catalog.readersOf(live.name));
  const blocker = [...objects, ...contents, ...readers].find((view) => blocksRename(view, name));
  return (
    blocker && `${formatName(blocker.name)} names a column as schema.relation.column. Use an alias there.`
  );
}

function whyNoTwin(name: Name, { changes, context: { catalog } }: DeployInput): string | undefined {
  const { role } = catalog.session;
  const schema = catalog.find({ namespace: 'schema', name });
  // A database is born with its schema `public`.
  if (!schema)
    return name[1] !== 'public' && changes.builds.has(keyOf({ kind: 'schema', name }))
      ? undefined
      : `this deploy does not create it. ${OWN_SCHEMA}`;
  if (schema.owner?.startsWith('mz_')) return `the server's role ${schema.owner} owns it. ${OWN_SCHEMA}`;
  const run = (sql: string): string => `An administrator can run: ${sql}`;
  if (!mayActAs(schema.owner, catalog))
    return `role ${role} does not own it. ${run(`ALTER SCHEMA ${printName(name)} OWNER TO ${printName([role])}`)}`;
  const other = defaultPrivilegesIn(name, catalog).find(({ creator }) => !mayActAs(creator, catalog));
  if (other) return `role ${role} may not copy its default privileges for ${other.creator}. ${OWN_SCHEMA}`;
  const database = parentOf(name);
  return holds('CREATE', { namespace: 'database', name: database }, catalog)
    ? undefined
    : `role ${role} may not create schemas. ${run(`GRANT CREATE ON DATABASE ${printName(database)} TO ${printName([role])}`)}`;
}

/** A cluster that is changing has no settled form to copy, and a replica that has no size is placed by hand. */
export function canSwapCluster(cluster: LiveObject, { changes, context: { catalog } }: DeployInput): boolean {
  if (cluster.kind !== 'cluster' || cluster.resizingTo) return false;
  const isEdited = [...changes.builds.values()].some(
    ({ object }) => object.kind === 'replica' && object.name[0] === cluster.name[0],
  );
  const isPlain = ({ options, comment }: Replica): boolean =>
    optionNamed(options, 'SIZE') !== undefined && !comment;
  const isCopiable =
    cluster.options.length > 0 ||
    (!isEdited &&
      !changes.kept.get(keyOf(cluster))?.mismatches.length &&
      replicasOf(cluster, catalog).every(isPlain));
  return isCopiable && mayActAs(cluster.owner, catalog) && holds('CREATECLUSTER', 'system', catalog);
}

/** The server will not rename a schema around `schema.relation.column`. */
function blocksRename(view: object, schema: Name): boolean {
  if (!('query' in view) || typeof view.query !== 'string' || !view.query.includes('.')) return false;
  try {
    renameSchemaInQuery(view.query, schema, 'other');
    return false;
  } catch (error) {
    if (error instanceof RenameError) return true;
    throw error;
  }
}

/** What the server itself owns, such as the first schema and cluster, can have no twin with the same owner. */
function mayActAs(role: string | undefined, catalog: Catalog): boolean {
  if (role === undefined || role.startsWith('mz_')) return false;
  return catalog.session.unrestricted || (role !== 'PUBLIC' && rolesOf(catalog).has(role));
}

export function holds(privilege: string, on: Address | 'system', catalog: Catalog): boolean {
  return (
    catalog.session.unrestricted ||
    [...rolesOf(catalog)].some((role) => catalog.setting({ kind: 'grant', on, role, privilege }))
  );
}
