// Brings rows that were read earlier up to date. The server writes an audit event with every lasting change to its
// catalog, so the events since a read say which items to read again, and most often that there are none.
import type { Session } from '../client/session';
import { quoteString } from '../sql';
import { type Position, selectWithPosition } from './position';
import { type CatalogRows, DEFINING_RELATIONS, definitionsIn, READS } from './rows';
import type { Read } from './select';

/** With more, a whole read is no dearer. */
const MAX_EVENTS = 500;

/** The reads that have rows for each item, with the column that holds its id. All others change only with other events. */
const ITEM_COLUMNS = {
  items: 'id',
  definitions: 'id',
  dependencies: 'object_id',
  columns: 'id',
  comments: 'id',
  upstreamTables: 'source_id',
} as const;

const ITEM_TYPES = new Set(['secret', ...Object.keys(DEFINING_RELATIONS)]);

/** Comments on schemas, clusters and the like have ids of the same shape as those on items. */
const NOT_ON_ITEMS = ['database', 'schema', 'cluster', 'cluster-replica', 'network-policy', 'role'];

type Rows = Omit<CatalogRows, 'version' | 'variables'>;
type TextRow = Readonly<Record<string, string>>;

export interface Reading {
  readonly rows: Rows;
  readonly position: Position;
}

/** One small query. */
export async function readChanges(
  session: Session,
  { horizon, last }: Position,
): Promise<{ events: readonly TextRow[]; position: Position; session: Rows['session'] }> {
  const since = `occurred_at > ${quoteString(horizon)}::timestamptz AND id > ${Number(last)}`;
  const events = {
    columns: [
      'id',
      'event_type',
      'object_type',
      "coalesce(details->>'id', details->>'object_id') AS subject",
    ],
    from: `(SELECT * FROM mz_catalog.mz_audit_events WHERE ${since} ORDER BY id DESC LIMIT ${MAX_EVENTS}) AS e`,
  };
  const { rows, position } = await selectWithPosition(session, { events, session: READS.session });
  return { events: rows.events, position, session: rows.session };
}

/** Gives the same rows if nothing has changed, and nothing if only a whole read will do. */
export async function catchUp(session: Session, earlier: Reading): Promise<Reading | undefined> {
  const { events, position, session: facts } = await readChanges(session, earlier.position);
  // A server that has restarted may have migrated its catalog, which writes no events.
  if (position.started !== earlier.position.started || events.length === MAX_EVENTS) return undefined;
  const isSameSession = JSON.stringify(facts) === JSON.stringify(earlier.rows.session);
  const rows = isSameSession ? earlier.rows : { ...earlier.rows, session: facts };
  const isRefreshed = position.refreshed !== earlier.position.refreshed;
  if (events.length === 0) return isRefreshed ? undefined : { rows, position };

  const changed = changedItems(events, rows);
  if (!changed) return undefined;
  const reads = readsOf(changed);
  if (isRefreshed) reads.upstreamTables = READS.upstreamTables;
  const { rows: fresh, position: now } = await selectWithPosition(session, reads);
  // Rows from two moments would not fit together.
  if (now.last !== position.last || now.refreshed !== position.refreshed) return undefined;

  const merged = Object.entries(ITEM_COLUMNS).map(([name, column]) => {
    const relation = name as keyof typeof ITEM_COLUMNS;
    const old: readonly TextRow[] = relation === 'upstreamTables' && isRefreshed ? [] : rows[relation];
    const isKept = (row: TextRow): boolean =>
      !changed.has(row[column] ?? '') || NOT_ON_ITEMS.includes(row.object_type ?? '');
    return [relation, [...old.filter(isKept), ...fresh[relation]]];
  });
  return { rows: { ...rows, ...Object.fromEntries(merged) } as Rows, position };
}

/** The types of the changed items, by id. Nothing if an event is about something else, or is not understood. */
function changedItems(events: readonly TextRow[], rows: Rows): Map<string, string> | undefined {
  const known = new Map(rows.items.map(({ id, type }) => [id, type]));
  const changed = new Map<string, string>();
  const altered = new Set<string>();
  for (const { event_type, object_type = '', subject = '' } of events) {
    // The server names an item as `u7`, in a grant as `Iu7`, and in a comment as `View(User(7))`.
    const [, plain, wrapped] = /^I?u(\d+)$|^\w+\(User\((\d+)\)\)$/.exec(subject) ?? [];
    if (!ITEM_TYPES.has(object_type) || (plain ?? wrapped) === undefined) return undefined;
    const id = `u${plain ?? wrapped ?? ''}`;
    if (event_type === 'create' || !changed.has(id)) changed.set(id, known.get(id) ?? object_type);
    if (event_type === 'alter') altered.add(id);
  }
  // A rename rewrites the stored SQL of the item's readers.
  for (const { object_id, referenced_object_id } of rows.dependencies)
    if (altered.has(referenced_object_id)) changed.set(object_id, known.get(object_id) ?? '');
  return [...changed.values()].every((type) => ITEM_TYPES.has(type)) ? changed : undefined;
}

/** Each relation in a query costs the server time to plan, so only those that define the changed types are read. */
function readsOf(changed: ReadonlyMap<string, string>): Record<keyof typeof ITEM_COLUMNS, Read> {
  const ids = [...changed.keys()].map(quoteString).join(', ');
  const types = new Set(changed.values());
  const defining = Object.entries(DEFINING_RELATIONS).flatMap(([type, relation]) =>
    types.has(type) ? relation : [],
  );
  const from = {
    definitions: definitionsIn(defining.length > 0 ? defining : [DEFINING_RELATIONS.view]),
    comments: `${READS.comments.from} AND object_type NOT IN (${NOT_ON_ITEMS.map(quoteString).join(', ')})`,
  } as Partial<Record<string, string>>;
  const reads = Object.entries(ITEM_COLUMNS).map(([name, column]) => {
    const whole = READS[name as keyof typeof ITEM_COLUMNS];
    return [
      name,
      { ...whole, from: `(SELECT * FROM ${from[name] ?? whole.from}) AS r WHERE ${column} IN (${ids})` },
    ];
  });
  return Object.fromEntries(reads) as Record<keyof typeof ITEM_COLUMNS, Read>;
}
