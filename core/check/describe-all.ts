import type { LiveObject } from '../catalog/live';
import type { Session } from '../client/session';
import { formatName, type Name, sameName, type Sink } from '../model';
import type { Step } from '../plan/plan-types';
import { quoteIdentifier, quoteName } from '../sql';
import type { Affected } from './affected';
import { describe, Refusal } from './answers';
import { compareColumns, type TypedColumn } from './columns';
import { redefinedByHooks } from './hooks';
import { type Outcome, type PlannedRelations, queryOf } from './outlook';

/** Relations are described several to a statement, since a round trip costs more than planning a query does. */
const BATCH_RELATIONS = 25;
const BATCH_CHARACTERS = 200_000;

/** The column that parts the columns of one relation from those of the next. */
const BORDER = 'next relation';

/** Learns the columns of all that is affected, or the server's objection. It asks nothing about what cannot have changed. */
export async function describeAll(
  session: Session,
  outlook: PlannedRelations,
  steps: readonly Step[],
  onDone: (count: number) => void,
): Promise<void> {
  const isRedefined = redefinedByHooks(steps);
  let batchSize = BATCH_RELATIONS;
  const { affected } = outlook;
  for (let next = 0; next < affected.length;) {
    const batch = new Set<Affected>();
    const start = next;
    for (let length = 0; batch.size < batchSize && length < BATCH_CHARACTERS; next++) {
      const entry = affected[next];
      if (!entry) break;
      if (outlook.outcomeOf(entry) || entry.object.kind === 'sink') continue;
      const outcome = withoutAsking(entry, outlook, isRedefined);
      if (outcome) outlook.record(entry, outcome);
      else {
        batch.add(entry);
        length += queryOf(entry.object)?.query.length ?? 0;
      }
    }
    const refusal = await describeTogether(session, outlook, [...batch]);
    // The server names only the first mistake, and not whose it is.
    if (refusal && batch.size > 1) [next, batchSize] = [start, 1];
    else if (refusal) for (const entry of batch) outlook.record(entry, outcomeOfRefusal(refusal));
    onDone(next);
  }
  for (const entry of affected)
    if (entry.object.kind === 'sink' && !outlook.outcomeOf(entry))
      outlook.record(entry, followInput(entry.object, outlook));
}

function outcomeOfRefusal({ message, isVerdict }: Refusal): Outcome {
  return isVerdict ? { type: 'refused', message } : { type: 'unknown', reason: message };
}

/** An input that has no outcome yet is in the same batch. */
function withoutAsking(
  entry: Affected,
  outlook: PlannedRelations,
  isRedefined: (name: Name) => boolean,
): Outcome | undefined {
  const { object, inputs } = entry;
  if (object.kind === 'index' && !object.keys) return { type: 'same' };
  if (!queryOf(object)) return { type: 'unknown', missing: object.name };
  for (const name of inputs) {
    const input = outlook.find(name);
    const outcome = input && outlook.outcomeOf(input);
    if (outcome?.type === 'refused' || outcome?.type === 'unknown') return after(name, outcome);
    if (!input && (!outlook.catalog.item(name) || isRedefined(name))) return lacking(name);
  }
  return isSame(entry, outlook) ? { type: 'same' } : undefined;
}

function isSame(entry: Affected, outlook: PlannedRelations): boolean {
  return !entry.isEdited && outlook.affectedInputs(entry).every((input) => outlook.keepsColumns(input));
}

function lacking(missing: Name): Outcome {
  const reason = `it depends on ${formatName(missing)}, whose columns are known only once it has been built`;
  return { type: 'unknown', reason, missing };
}

function after(input: Name, outcome: Outcome): Outcome {
  if (outcome.type !== 'unknown') return { type: 'unknown' };
  if (outcome.missing) return lacking(outcome.missing);
  return {
    type: 'unknown',
    reason: outcome.reason && `it reads ${formatName(input)}, which was not checked`,
  };
}

/** Describes each as it will be and as it is, in one statement. */
async function describeTogether(
  session: Session,
  outlook: PlannedRelations,
  batch: readonly Affected[],
): Promise<Refusal | undefined> {
  if (batch.length === 0) return undefined;
  const { tables, about } = outlook.question((input) => !outlook.keepsColumns(input));
  const relations = batch.flatMap((entry) => {
    const coming = quoteIdentifier(tables.add(entry.object.name, queryOf(entry.object) ?? { query: '' }));
    const live = liveRelation(entry);
    if (live) about.push(live);
    return live ? [coming, quoteName(outlook.nameOnServer(live))] : [coming];
  });
  const list = relations.map((_, index) => `r${index}.*`).join(`, NULL AS ${quoteIdentifier(BORDER)}, `);
  const from = relations.map((relation, index) => `${relation} AS r${index}`).join(', ');
  const answer = await describe(session, tables.before(`SELECT ${list} FROM ${from}`), about);
  if (answer instanceof Refusal) return answer;

  const parts: TypedColumn[][] = [[]];
  for (const column of answer) {
    if (column.name === BORDER) parts.push([]);
    else parts.at(-1)?.push(column);
  }
  for (const entry of batch) {
    const columns = parts.shift() ?? [];
    const before = liveRelation(entry) && parts.shift();
    outlook.record(entry, isSame(entry, outlook) ? { type: 'same' } : described(entry, columns, before));
  }
  return undefined;
}

function liveRelation({ object, live }: Affected): LiveObject | undefined {
  return object.kind !== 'index' && live?.kind !== 'index' && live?.shape.length ? live : undefined;
}

function described(
  { object }: Affected,
  columns: readonly TypedColumn[],
  before: readonly TypedColumn[] | undefined,
): Outcome {
  if (object.kind === 'index') return { type: 'same' };
  const names = columns.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  // A query may repeat a name, and a relation may not.
  if (repeated !== undefined)
    return { type: 'refused', message: `column ${quoteIdentifier(repeated)} specified more than once` };
  const difference = before && compareColumns(before, columns);
  const isLikeLive = before !== undefined && !difference && columns.every(({ isExact }) => isExact);
  return { type: 'described', columns, difference, isLikeLive };
}

/** A sink writes the columns of its input, which must include those that it names. */
function followInput({ name, from, output }: Sink, outlook: PlannedRelations): Outcome {
  const input = outlook.find(from);
  const outcome = input && outlook.outcomeOf(input);
  if (outcome?.type === 'refused' || outcome?.type === 'unknown') return after(from, outcome);
  const columns = outcome?.type === 'described' ? outcome.columns : outlook.catalog.item(from)?.shape;
  if (!columns) return lacking(from);
  const named = [
    ...(output.key?.columns ?? []).map((column) => ['KEY', column]),
    ...(output.headers === undefined ? [] : [['HEADERS', output.headers]]),
  ];
  const [clause, missing] = named.find(([, column]) => !columns.some((it) => it.name === column)) ?? [];
  if (missing !== undefined)
    return { type: 'refused', message: `column referenced in ${clause} does not exist: ${missing}` };
  const live = outlook.catalog.item(name);
  const keepsInput = live?.kind === 'sink' && sameName(live.from, from);
  return outcome?.type === 'described' && keepsInput ? outcome : { type: 'same' };
}
