import { factsOf, type ObjectKind } from '../kinds';
import type { ShowCreate, ShowFilter, ShowObjects, ShowStatement } from '../ast/show';
import { compact, type Cursor } from './cursor';
import { dataType } from './data-type';
import { expressionText } from './expression';
import { kindsBy, livesInSchema, PLURAL_KINDS, takeKind } from './kinds';
import { string } from './literals';
import { dottedName, identifier, inCluster, itemName } from './names';

type ListedKind = ObjectKind | 'object' | 'subsource';

const LISTED: Readonly<Record<string, ListedKind>> = {
  ...PLURAL_KINDS,
  OBJECTS: 'object',
  SUBSOURCES: 'subsource',
  'NETWORK POLICIES': 'network-policy',
};

const DEFINED = kindsBy(({ keyword, hasShowCreate }) => hasShowCreate && `CREATE ${keyword}`);

const PRIVILEGED = {
  TABLES: 'table',
  TYPES: 'type',
  CLUSTERS: 'cluster',
  SECRETS: 'secret',
  CONNECTIONS: 'connection',
  DATABASES: 'database',
  SCHEMAS: 'schema',
} as const;

/** After the word `SHOW`. */
export function show(cursor: Cursor): ShowStatement {
  const redacted = cursor.take('REDACTED');
  if (redacted && !cursor.at('CREATE'))
    cursor.fail('SHOW REDACTED is only supported for SHOW REDACTED CREATE ...');
  const defined = takeKind(cursor, DEFINED);
  if (defined) return showCreate(cursor, defined, redacted);
  if (cursor.takeOneOf('COLUMNS', 'FIELDS')) {
    cursor.oneOf('FROM', 'IN');
    return compact({ type: 'show-columns', on: itemName(cursor), filter: filter(cursor) });
  }
  const listed = takeKind(cursor, LISTED);
  const listing = listed ? objects(cursor, listed) : accessListing(cursor);
  if (listing) return compact({ ...listing, filter: filter(cursor) });
  if (cursor.take('TRANSACTION ISOLATION LEVEL'))
    return { type: 'show-variable', variable: 'transaction_isolation' };
  return { type: 'show-variable', variable: cursor.take('TIME ZONE') ? 'timezone' : identifier(cursor) };
}

function showCreate(cursor: Cursor, kind: ObjectKind, redacted: boolean): ShowCreate {
  if (kind === 'cluster' && redacted) cursor.refuse('SHOW REDACTED CREATE CLUSTER is not supported');
  const name =
    kind === 'cluster' ? [identifier(cursor)] : kind === 'type' ? typeName(cursor) : itemName(cursor).parts;
  return { type: 'show-create', kind, name, redacted };
}

export function typeName(cursor: Cursor): readonly string[] {
  const type = dataType(cursor);
  return type.type === 'named' ? type.name.parts : cursor.refuse('Expected the name of a type');
}

function objects(cursor: Cursor, kind: ListedKind): ShowObjects {
  const inSchema = kind === 'object' || kind === 'subsource' || livesInSchema(kind);
  const from = inSchema
    ? cursor.after('FROM', dottedName)
    : kind === 'schema' && cursor.take('FROM')
      ? [identifier(cursor)]
      : undefined;
  const on = ['table', 'subsource', 'index'].includes(kind) ? cursor.after('ON', itemName) : undefined;
  if (from && on && kind !== 'table') cursor.refuse('Cannot specify both FROM and ON');
  const cluster = factsOf(kind)?.hasCluster ? inCluster(cursor) : undefined;
  return { type: 'show-objects', kind, from, on, cluster };
}

function accessListing(cursor: Cursor): ShowObjects | undefined {
  if (cursor.take('ROLE')) {
    cursor.expect('MEMBERSHIP');
    return { type: 'show-objects', kind: 'role-membership', role: cursor.after('FOR', identifier) };
  }
  const word = cursor.takeOneOf('PRIVILEGES', 'DEFAULT PRIVILEGES');
  if (!word) return undefined;
  const privilegesOn = cursor.after('ON', () => {
    const relations = cursor.takeOneOf('VIEWS', 'SOURCES', 'MATERIALIZED VIEWS');
    if (relations) cursor.refuse(`For object type ${relations}, you must specify 'TABLES'`);
    return cursor.choose<ObjectKind | 'system'>(
      word === 'PRIVILEGES' ? { SYSTEM: 'system', ...PRIVILEGED } : PRIVILEGED,
    );
  });
  const kind = word === 'PRIVILEGES' ? 'privileges' : 'default-privileges';
  return { type: 'show-objects', kind, privilegesOn, role: cursor.after('FOR', identifier) };
}

function filter(cursor: Cursor): ShowFilter | undefined {
  if (cursor.take('LIKE')) return { like: string(cursor) };
  return cursor.take('WHERE') ? { where: expressionText(cursor) } : undefined;
}
