import { RECORD_VARIABLE } from '../stack/records';
import type { ResolveTarget } from './context';
import type { Handlers } from './protocol/messages';
import { servePlugin } from './protocol/server';

/**
 * Runs as Terraform's provider plugin, and returns when Terraform is done with it. One of Terraform's starts only
 * asks for the schema. That is answered with `encodedSchema`, as the build wrote it, and nothing else is loaded.
 */
export function serveProvider(resolveTarget: ResolveTarget, encodedSchema: () => Uint8Array): Promise<void> {
  return servePlugin(() => loadHandlers(resolveTarget), encodedSchema);
}

async function loadHandlers(resolveTarget: ResolveTarget): Promise<Handlers> {
  const handlers = (await import('./provider.js')).createProvider(resolveTarget);
  const file = process.env[RECORD_VARIABLE];
  return file ? (await import('../stack/recorder.js')).recording(handlers, file) : handlers;
}
