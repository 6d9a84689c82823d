import { Labels } from '../../core/emit';
import type { Plain } from '../schema/values';
import type { Entry } from './outline';
import { INHERITED_KEYS } from './typescript-syntax';

/** What a new Terraform project needs besides its resources. */
export interface StackChoices {
  /** A slug. */
  readonly name: string;
  /** The attributes of the provider block. */
  readonly provider: Plain;
}

export const KEEP_SECRET_ADVICE =
  'The server keeps the value that it has. To send another, set the variable and remove this.';

export const TERRAFORM_IGNORES = ['.headwater/', '.terraform/', '*.tfstate', '*.tfstate.*', '*.tfvars'];

const RESERVED_VARIABLES = 'source version providers provider count for_each lifecycle depends_on locals';

/** The variable of each secret. */
export function secretVariables(entries: readonly Entry[]): Map<Entry, string> {
  const labels = new Labels([...RESERVED_VARIABLES.split(' '), ...INHERITED_KEYS]);
  const secrets = entries.filter(({ description }) => description.kind === 'secret');
  return new Map(secrets.map((entry) => [entry, labels.take(entry.label, `${entry.label}_value`)]));
}
