import type { PasswordMethod } from './wire/authentication';

export interface SandboxOptions {
  readonly dir: string;
  /** Serve the catalog of the sandbox that writes to `dir`, until promoted. */
  readonly follow?: boolean;
  /** 0 takes any free port. */
  readonly port: number;
  /** For webhooks. */
  readonly httpPort?: number;
  /** Each is `HOST=TARGET`. */
  readonly upstreams?: readonly string[];
  readonly idleTimeoutSeconds?: number;
  /** The version of Materialize to report, such as `v26.24.0`. */
  readonly version?: string;
  readonly tls?: { readonly certFile: string; readonly keyFile: string };
  readonly passwordMethod?: PasswordMethod;
  readonly statementLog?: string;
  /** Takes what the operator should hear of. */
  readonly report: (message: string) => void;
}
