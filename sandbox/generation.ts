import { join } from 'node:path';
import { DEFAULT_VERSION } from './catalog/parameters';
import { startClusterController } from './cluster-controller';
import { boot } from './ddl/boot';
import { RowEngine } from './engine/row-engine';
import { startIngestion } from './ingest';
import { StoreError, type CatalogStore } from './log/store';
import { Mutex } from './mutex';
import type { SandboxOptions } from './options';
import type { Environment } from './session/environment';
import { sessionRows } from './session/login';
import type { StatementLog } from './session/statement-log';
import type { Upstreams } from './upstream';
import { ENGINE_FOLDER, markStarted, requireRows } from './whole-folder';

/** Each generation numbers its connections apart, so that none mistakes another's temporary items for its own. */
const CONNECTIONS_PER_GENERATION = 1_000_000;

/** The log's subscribers, running: as a follower's or as the writer's. */
export interface Generation {
  readonly environment: Environment;
  /** Where webhooks are received. A follower receives none. */
  readonly httpUrl?: string;
  stop(): Promise<void>;
}

export interface Resources {
  readonly store: CatalogStore;
  readonly upstreams: Upstreams;
  readonly statementLog?: StatementLog;
}

export async function startGeneration(resources: Resources, options: SandboxOptions): Promise<Generation> {
  const { store, upstreams } = resources;
  const { dir, httpPort, report } = options;
  const isWriter = !store.readOnly;
  if (isWriter) requireRows(dir, store);
  const folder = isWriter ? join(dir, ENGINE_FOLDER) : undefined;
  const engine = new RowEngine(store, folder);
  const unsubscribe = await store.subscribe(engine);
  const stopEngine = (): Promise<void> => {
    unsubscribe();
    return engine.close();
  };

  try {
    // First, so that a folder whose rows cannot be read is not migrated.
    await engine.open().catch((error: unknown) => {
      throw new StoreError(
        `Cannot open the sandbox in ${dir}: ${(error as Error).message}. Restore it, or delete it to start empty.`,
      );
    });
    if (isWriter) {
      await store.commit(markStarted(store));
      for (const warning of await boot(store)) report(warning);
    }
    const ingestion = isWriter
      ? await startIngestion({ dir, store, engine, upstreams, httpPort })
      : undefined;

    let connectionId = (store.generation % 1000) * CONNECTIONS_PER_GENERATION;
    const environment: Environment = {
      ...resources,
      engine,
      ddl: new Mutex(),
      sessions: new Set(),
      nextConnectionId: () => ++connectionId,
      version: options.version ?? DEFAULT_VERSION,
      startedAt: new Date(),
    };
    engine.publish('mz_sessions', () => sessionRows(environment));
    const stopController = await startClusterController(store, environment.ddl, report);
    const stop = async (): Promise<void> => {
      stopController();
      try {
        await ingestion?.stop();
      } finally {
        await stopEngine();
      }
    };
    return { environment, httpUrl: ingestion?.httpUrl, stop };
  } catch (error) {
    await stopEngine();
    throw error;
  }
}
