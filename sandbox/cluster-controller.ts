import { auditAs } from './ddl/audit';
import { putCluster } from './ddl/clusters';
import { resizeEnd, settled } from './ddl/resizes';
import type { CatalogStore } from './log/store';
import type { Mutex } from './mutex';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Ends each resize when its time comes. Gives the way to stop. */
export async function startClusterController(
  store: CatalogStore,
  ddl: Mutex,
  report: (message: string) => void,
): Promise<() => void> {
  const { catalog } = store;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  async function settle(): Promise<void> {
    if (isStopped || store.readOnly) return;
    const draft = catalog.fork();
    for (const cluster of catalog.all('cluster')) {
      const next = settled(catalog, cluster);
      if (next !== cluster) putCluster(draft, next);
    }
    auditAs('mz_system', draft, catalog);
    await store.commit(draft.changes());
    schedule();
  }

  function schedule(): void {
    clearTimeout(timer);
    const due = Math.min(...catalog.all('cluster').map((cluster) => resizeEnd(catalog, cluster)));
    if (due === Infinity || isStopped) return;
    const attempt = (): void =>
      void ddl.run(settle).catch((error: unknown) => report(`A resize could not end: ${String(error)}`));
    timer = setTimeout(attempt, Math.min(Math.max(due - Date.now(), 0), LONGEST_TIMER_MS));
  }

  const unsubscribe = await store.subscribe({ cursor: store.position, apply: schedule });
  schedule();
  return () => {
    isStopped = true;
    unsubscribe();
    clearTimeout(timer);
  };
}
