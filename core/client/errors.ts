import type { DatabaseError } from 'pg';
import { HeadwaterError } from '../errors';

/** The server refused a statement. The connection is still good. */
export class ServerError extends HeadwaterError {
  override name = 'ServerError';

  constructor(
    message: string,
    readonly sqlState: string,
  ) {
    super(message);
  }
}

/** No answer came, so the statement may or may not have run. */
export class ConnectionError extends HeadwaterError {
  override name = 'ConnectionError';
}

/** The server's hint to use CASCADE is left out: whoever followed it would drop objects that nobody has named. */
export function serverError({ message, detail, hint, code }: DatabaseError): ServerError {
  const lines = [
    message,
    detail && `DETAIL: ${detail}`,
    hint && !hint.includes('CASCADE') && `HINT: ${hint}`,
  ];
  return new ServerError(lines.filter(Boolean).join('\n'), code ?? 'XX000');
}
