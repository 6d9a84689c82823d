import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext, type SecureContext } from 'node:tls';
import { startGeneration, type Generation, type Resources } from './generation';
import { CatalogStore, StoreError } from './log/store';
import type { SandboxOptions } from './options';
import { claimPromotion, readServerFile, removeServerFile, writeServerFile } from './server-file';
import { StatementLog } from './session/statement-log';
import { Upstreams, parseUpstreamFlags } from './upstream';
import { requireLog } from './whole-folder';
import { Listener } from './wire/listener';

const POLL_MS = 50;

export interface Address {
  readonly url: string;
  readonly httpUrl?: string;
}

/**
 * Runs a sandbox until `signal` fires, it has been idle for long enough, or a follower takes its place.
 * `onReady` is called once it serves, and for a follower again when it has become the writer.
 */
export async function runSandbox(
  options: SandboxOptions,
  signal: AbortSignal,
  onReady: (address: Address) => void,
): Promise<void> {
  const { dir, follow, report } = options;
  const upstreams = new Upstreams(parseUpstreamFlags(options.upstreams ?? []));
  const listener = new Listener({
    tls: loadCertificate(options),
    passwordMethod: options.passwordMethod ?? 'scram',
  });
  const statementLog =
    options.statementLog === undefined ? undefined : new StatementLog(options.statementLog);
  requireLog(dir);
  const store = await CatalogStore.open(dir, { follow });
  const resources: Resources = { store, upstreams, statementLog };
  let generation: Generation | undefined;

  const serve = async (port: number): Promise<void> => {
    generation = await startGeneration(resources, options);
    listener.serve(generation.environment);
    const url = `postgres://materialize@127.0.0.1:${port}/materialize`;
    if (!store.readOnly) writeServerFile(dir, url);
    onReady({ url, httpUrl: generation.httpUrl });
  };

  const takeOver = async (port: number): Promise<void> => {
    const former = readServerFile(dir);
    await listener.disconnectAll('the sandbox is being promoted');
    await generation?.stop();
    generation = undefined;
    await store.promote();
    // Clients find the new generation where the old one was, as they do behind a real server's address.
    const formerPort = former ? Number(new URL(former.url).port) : port;
    await serve(formerPort === port ? port : await listener.bind(formerPort).catch(() => port));
  };

  try {
    const port = await listener.bind(options.port);
    // A request left from before this follower existed is not meant for it.
    if (follow) claimPromotion(dir);
    await serve(port);
    const idleLimitMs = 1000 * (options.idleTimeoutSeconds ?? Infinity);
    while (!signal.aborted && !store.fenced && listener.idleMs < idleLimitMs) {
      if (store.readOnly && claimPromotion(dir)) await takeOver(port);
      await sleep(POLL_MS);
      await store.poll();
    }
    if (store.fenced) report('A follower has been promoted, so this sandbox stops.');
  } finally {
    removeServerFile(dir);
    try {
      await listener.close('the sandbox is shutting down');
      await generation?.stop();
    } finally {
      await store.close();
      statementLog?.close();
    }
  }
}

function loadCertificate({ tls }: SandboxOptions): SecureContext | undefined {
  try {
    return tls && createSecureContext({ cert: readFileSync(tls.certFile), key: readFileSync(tls.keyFile) });
  } catch (error) {
    throw new StoreError(
      `Cannot use --tls-cert and --tls-key: ${(error as Error).message}. Give a certificate and its key, both as PEM files.`,
    );
  }
}
