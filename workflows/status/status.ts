import { setTimeout as sleep } from 'node:timers/promises';
import { reconnect } from '../../core/apply/resume';
import type { Catalog } from '../../core/catalog/catalog';
import { readCatalog } from '../../core/catalog/read';
import type { LiveExport, LiveFacts, LiveSource } from '../../core/catalog/live';
import { withLimits } from '../../core/client/limits';
import { ConnectionError, type Session } from '../../core/client/session';
import { sortedBy } from '../../core/collections';
import { StoppedError } from '../../core/errors';
import { type Health, ingestionHealth } from '../../core/health/health';
import { readIngestionHealth } from '../../core/health/rows';
import { type Form, formatName, type Webhook } from '../../core/model';
import { heldSourceWarning, mixedSourceWarning } from '../../core/plan/checks/mixed-sources';
import { type Connected, type PlanOptions, withServer } from '../plan/plan';
import { adviceFor } from './advice';
import { type Drift, findDrift } from './drift';

export const STATUS_FORMAT_VERSION = 1;

export interface ExportStatus extends Health {
  readonly name: string;
  readonly form: Form;
  /** It is listed among tables, but takes no INSERT. */
  readonly readOnly: boolean;
  readonly advice?: string;
}

export interface SourceStatus extends Health {
  readonly name: string;
  readonly connector: string;
  readonly syntax: 'legacy' | 'tables';
  readonly cluster?: string;
  readonly advice?: string;
  /** Why the server would not boot if it migrated now. */
  readonly warning?: string;
  readonly exports: readonly ExportStatus[];
}

export interface Status {
  readonly formatVersion: typeof STATUS_FORMAT_VERSION;
  readonly sources: readonly SourceStatus[];
  /** Absent where there is no project to compare with. */
  readonly drift?: readonly Drift[];
}

export interface StatusOptions extends PlanOptions {
  /** Look again at this interval, until `signal` aborts. */
  readonly watchSeconds?: number;
  readonly signal?: AbortSignal;
  readonly onStatus: (status: Status) => void;
}

/** Statuses are published a moment after an object is made. */
const UNREPORTED: Health = { state: 'starting' };

/** Reports on every source of the server. It only reads, and a project is optional. */
export function reportStatus(options: StatusOptions): Promise<void> {
  const { watchSeconds, signal, onStatus } = options;
  return withServer(options, async (connected) => {
    onStatus(await readStatus(connected));
    while (watchSeconds !== undefined) {
      await sleep(watchSeconds * 1000, undefined, { signal }).catch(() => undefined);
      if (signal?.aborted) return;
      try {
        onStatus(await readStatus(connected));
      } catch (error) {
        if (error instanceof StoppedError) return;
        // An upgrade of the server is just when people watch.
        if (!(error instanceof ConnectionError)) throw error;
        await withLimits({ signal }, () => reconnect(connected.session, error));
      }
    }
  });
}

async function readStatus({
  session,
  declared,
  scope,
}: { session: Session } & Partial<Connected>): Promise<Status> {
  const project = declared?.project;
  const catalog = await readCatalog(session, project?.resources);
  const health = new Map((await readIngestionHealth(session)).map((row) => [row.id, ingestionHealth(row)]));
  const sources = catalog
    .itemsWhere(({ type }) => type === 'source' || type === 'table')
    .flatMap((live) => {
      if (live.kind === 'source') return sourceStatus(live, catalog, health);
      return live.kind === 'webhook' ? webhookStatus(live, health) : [];
    });
  return {
    formatVersion: STATUS_FORMAT_VERSION,
    sources: sortedBy(sources, ({ name }) => name),
    drift: project && findDrift(project, catalog, scope),
  };
}

function sourceStatus(
  source: LiveSource,
  catalog: Catalog,
  health: ReadonlyMap<string, Health>,
): SourceStatus {
  const { id, name, cluster, syntax, ingestion } = source;
  const parts = catalog.exportsOf(name).map((live) => health.get(live.id) ?? UNREPORTED);
  const own = withExports(health.get(id) ?? UNREPORTED, parts);
  const advice = adviceFor(own, { name, holds: 'source' }, cluster);
  const exportStatus = (live: LiveExport): ExportStatus => {
    const state = health.get(live.id) ?? UNREPORTED;
    // Exports inherit their source's trouble, and so its remedy.
    const isInherited = advice !== undefined && state.state === own.state;
    return {
      name: formatName(live.name),
      form: live.form,
      readOnly: live.form === 'table',
      ...state,
      advice: isInherited ? undefined : adviceFor(state, { name: live.name, holds: 'export' }, cluster),
    };
  };
  const exports = sortedBy(catalog.exportsOf(name).map(exportStatus), (each) => each.name);
  return {
    name: formatName(name),
    connector: ingestion.connector,
    syntax,
    cluster,
    ...own,
    advice,
    warning: mixedSourceWarning(source, catalog) ?? heldSourceWarning(source),
    exports,
  };
}

/** A source has no snapshot of its own: it is snapshotting for as long as one of its exports is. */
function withExports(own: Health, exports: readonly Health[]): Health {
  if (own.state !== 'running' && own.state !== 'snapshotting') return own;
  const loading = exports.filter(({ state }) => state === 'snapshotting');
  if (loading.length === 0) return { ...own, state: 'running', snapshot: undefined };
  const counted = loading.flatMap(({ snapshot }) => snapshot ?? []);
  const sum = (count: 'staged' | 'known'): number => counted.reduce((total, each) => total + each[count], 0);
  const snapshot = counted.length > 0 ? { staged: sum('staged'), known: sum('known') } : undefined;
  return { state: 'snapshotting', error: own.error, snapshot };
}

function webhookStatus(
  { id, name, form, cluster }: Webhook & LiveFacts,
  health: ReadonlyMap<string, Health>,
): SourceStatus {
  const syntax = form === 'table' ? 'tables' : 'legacy';
  // A webhook has no upstream to stall on, and the server reports nothing of one that is a table.
  const own = withExports(health.get(id) ?? { state: 'running' }, []);
  return { name: formatName(name), connector: 'webhook', syntax, cluster, ...own, exports: [] };
}
