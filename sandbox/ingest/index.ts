import type { Engine } from '../engine/engine';
import type { CatalogStore } from '../log/store';
import type { Upstreams } from '../upstream';
import { Ingestions } from './ingestions';
import { SlotLedger } from './postgres/slot-ledger';
import { listenForWebhooks } from './webhooks/listener';

export interface IngestionOptions {
  /** The sandbox's folder. */
  readonly dir: string;
  readonly store: CatalogStore;
  readonly engine: Engine;
  readonly upstreams: Upstreams;
  /** For webhooks; any free port by default. */
  readonly httpPort?: number;
}

export interface RunningIngestion {
  readonly httpUrl: string;
  stop(): Promise<void>;
}

/** Fills the catalog's sources with rows. For the writer only, once the engine follows the log. */
export async function startIngestion(options: IngestionOptions): Promise<RunningIngestion> {
  const { dir, store, engine, upstreams, httpPort = 0 } = options;
  const { catalog } = store;
  const ledger = new SlotLedger(dir, upstreams);
  const cursors = await engine.cursors();
  const webhooks = await listenForWebhooks(catalog, engine, httpPort);
  const ingestions = new Ingestions({ catalog, engine, upstreams, ledger, cursors });
  const unsubscribe = await store.subscribe({
    cursor: store.position,
    apply: ({ updates }) => ingestions.apply(updates),
  });
  return {
    httpUrl: webhooks.url,
    async stop() {
      unsubscribe();
      await Promise.all([webhooks.close(), ingestions.stop()]);
    },
  };
}
