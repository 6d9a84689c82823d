import { StoreError } from './log/records';
import { UpstreamError } from './upstream';

export type { SandboxOptions } from './options';
export { runSandbox, type Address } from './server';
export { promoteFollower } from './server-file';

/** What to tell the user of a failure to start, or nothing if it is not theirs to mend. */
export function explainFailure(error: unknown): string | undefined {
  if (error instanceof StoreError || error instanceof UpstreamError) return error.message;
  if (!(error instanceof Error) || !('syscall' in error)) return undefined;
  if (error.syscall !== 'listen' || !('port' in error))
    return `The sandbox cannot use its files: ${error.message}`;
  return `Port ${String(error.port)} is not free. Choose another with --port or --http-port, where 0 takes any free one.`;
}
