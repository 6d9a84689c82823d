import type { Catalog } from '../catalog/catalog';
import type { Session } from '../client/session';
import { formatName, type MaterializedView, type Name, parentOf } from '../model';
import { materializedView } from '../plan/kinds/relations';
import { type Option, printStatement, quoteIdentifier, quoteName } from '../sql';
import type { Affected } from './affected';
import { explain, Refusal } from './answers';
import type { Substitute } from './common-tables';
import type { PlannedRelations } from './outlook';
import { compareGuarantees, type Fit, guaranteesOf } from './guarantees';

/** An index is refused for these as a materialized view is. For the rest it is more lenient. */
const UNMAINTAINABLE = /cannot materialize|temporal/i;

/**
 * Has the server plan, as a materialized view, each edit that will be kept up to date. That finds what a description
 * does not, such as `now()`. Where a replacement view is in question, it also says whether one would fit.
 */
export async function explainAll(
  session: Session,
  outlook: PlannedRelations,
  onDone: (count: number, total: number) => void,
): Promise<Map<Affected, Fit>> {
  const fits = new Map<Affected, Fit>();
  const maintainers = findMaintainers(outlook);
  const outdated = findOutdated(outlook);
  const entries = outlook.affected.filter((entry) => entry.isEdited && maintainers.has(entry));
  for (const [index, entry] of entries.entries()) {
    onDone(index, entries.length);
    const definition = definitionToExplain(entry, outlook);
    if (!definition) continue;
    const { object, live } = entry;
    const { tables, about } = outlook.question((input) => outdated.has(input));
    const body = tables.rewrite(definition.query);
    const readsLive = tables.isEmpty;
    // A `*` would be refused in a view that reads the system's relations.
    const list = definition.outputs.map(quoteIdentifier).join(', ');
    const alias = readsLive ? undefined : tables.add(object.name, definition);
    const view = explainable(outlook.onServer, {
      name: object.name,
      columnNames: readsLive ? (definition.columnNames ?? []) : [],
      query: alias === undefined ? body : tables.before(`SELECT ${list} FROM ${quoteIdentifier(alias)}`),
      ...(object.kind === 'materialized-view' && {
        cluster: object.cluster,
        withOptions: object.withOptions,
      }),
    });
    const answer = view ? await explain(session, createText(view), about) : NOWHERE;
    const maintainer = maintainers.get(entry) ?? entry;
    if (answer instanceof Refusal) {
      if (maintainer.object.kind === 'index' && !UNMAINTAINABLE.test(answer.message)) continue;
      const why = `\nIt is kept up to date by ${maintainer.object.kind.replace('-', ' ')} ${formatName(maintainer.object.name)}.`;
      const message = maintainer === entry ? answer.message : answer.message + why;
      if (answer.isVerdict) outlook.record(entry, { type: 'refused', message });
      else outlook.unexplained.set(entry, answer.message);
      continue;
    }

    const outcome = outlook.outcomeOf(entry);
    if (object.kind !== 'materialized-view' || live?.kind !== 'materialized-view') continue;
    // A stand-in has the columns of an input, but not its keys.
    if (outcome?.type !== 'described' || outcome.difference || !readsLive) continue;
    const now = await explain(session, `MATERIALIZED VIEW ${quoteName(outlook.nameOnServer(live))}`, [live]);
    const before = now instanceof Refusal ? undefined : guaranteesOf(now, outcome.columns, live.withOptions);
    const after = guaranteesOf(answer, outcome.columns, object.withOptions);
    const fit = before && after && compareGuarantees(before, after, outcome.columns);
    if (fit) fits.set(entry, fit);
  }
  return fits;
}

const NOWHERE = new Refusal('there is no cluster and schema yet in which the server could plan it', false);

/** For each view, a materialized view or else an index that computes it. Those two are their own. */
function findMaintainers(outlook: PlannedRelations): Map<Affected, Affected> {
  const maintainers = new Map<Affected, Affected>();
  for (const entry of outlook.affected.toReversed()) {
    const { kind } = entry.object;
    if ((kind === 'materialized-view' || kind === 'index') && !entry.mayStayBehind)
      maintainers.set(entry, entry);
    const maintainer = maintainers.get(entry);
    if (!maintainer || entry.mayStayBehind) continue;
    for (const input of outlook.affectedInputs(entry).filter(({ object }) => object.kind === 'view'))
      if (maintainers.get(input)?.object.kind !== 'materialized-view') maintainers.set(input, maintainer);
  }
  return maintainers;
}

/** The server looks through views, so a live one is no good once a view behind it is edited. */
function findOutdated(outlook: PlannedRelations): Set<Affected> {
  const outdated = new Set<Affected>();
  for (const entry of outlook.affected) {
    const isView = entry.object.kind === 'view' || entry.live?.kind === 'view';
    const changesInside = entry.isEdited || outlook.affectedInputs(entry).some((it) => outdated.has(it));
    if (!outlook.keepsColumns(entry) || (isView && changesInside)) outdated.add(entry);
  }
  return outdated;
}

function definitionToExplain(
  entry: Affected,
  outlook: PlannedRelations,
): (Substitute & { outputs: readonly string[] }) | undefined {
  const { object } = entry;
  const outcome = outlook.outcomeOf(entry);
  const readsRefused = outlook.affectedInputs(entry).some((it) => outlook.outcomeOf(it)?.type === 'refused');
  if (readsRefused) return undefined;
  if ('query' in object && outcome?.type === 'described')
    return { ...object, outputs: outcome.columns.map(({ name }) => name) };
  // An affected view answers for itself.
  const isOnLiveView =
    object.kind === 'index' && !outlook.find(object.on) && outlook.catalog.item(object.on)?.kind === 'view';
  if (!isOnLiveView || outcome?.type !== 'same') return undefined;
  return { query: `SELECT 1 AS one FROM ${quoteName(object.on)}`, outputs: ['one'] };
}

export function createText(view: MaterializedView): string {
  return printStatement(materializedView.create(view));
}

/** The options that say something of columns. The others need not be right until the view is made. */
const ABOUT_COLUMNS = ['ASSERT NOT NULL', 'PARTITION BY'];

/** The server wants a schema and a cluster that exist, and any will do until the view's own have been made. */
export function explainable(
  catalog: Catalog,
  view: Pick<MaterializedView, 'name' | 'columnNames' | 'query' | 'cluster'> & {
    readonly withOptions?: readonly Option[];
  },
): MaterializedView | undefined {
  const existing = (kind: 'schema' | 'cluster', ...wanted: Name[]): Name | undefined =>
    wanted.find((name) => catalog.find({ namespace: kind, name })) ??
    catalog.containers.find((live) => live.kind === kind && live.id.startsWith('u'))?.name;
  const schema = existing('schema', parentOf(view.name));
  const cluster = existing('cluster', [view.cluster ?? ''], [catalog.session.cluster])?.[0];
  if (!schema || cluster === undefined) return undefined;
  return {
    ...view,
    kind: 'materialized-view',
    name: [...schema, ...view.name.slice(-1)],
    cluster,
    withOptions: (view.withOptions ?? []).filter(({ name }) => ABOUT_COLUMNS.includes(name)),
  };
}
