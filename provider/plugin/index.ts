import { recording } from '../stack/recorder';
import { RECORD_VARIABLE } from '../stack/records';
import type { ResolveTarget } from './context';
import { servePlugin } from './protocol/server';
import { createProvider } from './provider';

/** Runs as Terraform's provider plugin, and returns when Terraform is done with it. */
export function serveProvider(resolveTarget: ResolveTarget): Promise<void> {
  const handlers = createProvider(resolveTarget);
  const file = process.env[RECORD_VARIABLE];
  return servePlugin(file ? recording(handlers, file) : handlers);
}
