import { HeadwaterError } from '../errors';

/** The message is in the server's words; `offset` is an index into the text that was given. */
export class SqlSyntaxError extends HeadwaterError {
  override name = 'SqlSyntaxError';

  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}
