import { SqlSyntaxError } from '../../core/sql';
import { SqlError, fail } from '../catalog/sql-error';
import { UpstreamError } from '../upstream';

/** Whatever a statement threw, as its client is told it. */
export function asSqlError(error: unknown): SqlError {
  if (error instanceof SqlError) return error;
  if (error instanceof SqlSyntaxError)
    return new SqlError(error.message, { code: '42601', position: error.offset + 1 });
  if (error instanceof UpstreamError)
    return new SqlError(error.message, { detail: error.detail, hint: error.hint });
  return new SqlError(`internal error: ${error instanceof Error ? error.message : String(error)}`);
}

export function notInSandbox(feature: string): never {
  return fail(`the sandbox does not support ${feature}`, {
    code: '0A000',
    hint: 'Materialize does. Run this there.',
  });
}
