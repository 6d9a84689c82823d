import type { Environment } from '../context/environment';
import type { Database } from '../database/database';
import type { Namer } from '../project/naming';

/** What an operation works with. */
export interface Operator {
  readonly database: Database;
  readonly namer: Namer;
  readonly environment: Environment;
}

export function say({ environment }: Operator, message: string): void {
  environment.invocation.reporter.info(message);
}
