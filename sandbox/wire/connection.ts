import { SqlError, fail } from '../catalog/sql-error';
import { asSqlError } from '../session/errors';
import type { Session } from '../session/session';
import type { Channel } from './channel';
import { ExtendedProtocol } from './extended-protocol';
import { ProtocolError, type Frame } from './frames';
import { EMPTY_QUERY, readyForQuery, report, rowDescription } from './messages';
import { Responder } from './responder';

/** The conversation with a client that has logged in. */
export class Connection {
  readonly #responder: Responder;
  readonly #extended: ExtendedProtocol;
  /** After an error in the extended protocol, messages are discarded until the next Sync. */
  #skipping = false;
  #terminated = false;

  constructor(
    private readonly channel: Channel,
    private readonly session: Session,
  ) {
    this.#responder = new Responder(channel, session);
    this.#extended = new ExtendedProtocol(channel, session, this.#responder);
  }

  cancel(): void {
    this.session.cancel();
  }

  terminate(reason: SqlError): void {
    this.channel.send(report('FATAL', reason));
    this.channel.close();
    this.abandon();
  }

  /** Stops what is running, and whatever else the client had sent. */
  abandon(): void {
    this.#terminated = true;
    this.session.cancel();
  }

  async run(): Promise<void> {
    await this.#ready();
    for (;;) {
      const frame = await this.#nextFrame();
      if (!frame || frame.type === 'X' || this.#terminated) return;
      if (this.#skipping && frame.type !== 'S') continue;
      this.session.clearCancellation();
      try {
        await this.#handle(frame);
      } catch (error) {
        if (error instanceof ProtocolError) throw error;
        this.session.transaction.abort();
        this.#responder.sendNews();
        this.channel.send(report('ERROR', asSqlError(error)));
        this.#skipping = frame.type !== 'Q' && frame.type !== 'S';
        await (this.#skipping ? this.channel.flush() : this.#ready());
      }
    }
  }

  async #nextFrame(): Promise<Frame | undefined> {
    const { transaction, variables } = this.session;
    const limit =
      transaction.status === 'idle' ? 0 : variables.duration('idle_in_transaction_session_timeout');
    const timeOut = (): void =>
      this.terminate(
        new SqlError('terminating connection due to idle-in-transaction timeout', { code: '25P03' }),
      );
    const timer = limit > 0 ? setTimeout(timeOut, limit) : undefined;
    try {
      return await this.channel.reader.next();
    } finally {
      clearTimeout(timer);
    }
  }

  async #handle({ type, body }: Frame): Promise<void> {
    switch (type) {
      case 'Q':
        await this.#simpleQuery(body.string());
        return this.#ready();
      case 'P':
        return this.#extended.parse(body);
      case 'B':
        return this.#extended.bind(body);
      case 'D':
        this.#extended.describe(body);
        return;
      case 'E':
        return this.#extended.execute(body);
      case 'C':
        this.#extended.close(body);
        return;
      case 'H':
        return this.channel.flush();
      case 'S':
        this.#skipping = false;
        await this.session.transaction.finishImplicit();
        return this.#ready();
      // What is left of a COPY that has failed.
      case 'd':
      case 'c':
      case 'f':
        return;
      default:
        throw new ProtocolError(`unknown message type ${type.charCodeAt(0)}`);
    }
  }

  async #simpleQuery(sql: string): Promise<void> {
    const statements = this.session.parse(sql);
    if (statements.length === 0) this.channel.send(EMPTY_QUERY);
    for (const parsed of statements) {
      if (this.#terminated) fail('the connection was closed');
      const outcome = await this.session.execute(parsed, { batched: statements.length > 1 });
      if (outcome.type === 'rows') this.channel.send(rowDescription(outcome.fields));
      await this.#responder.sendOutcome(outcome, { commit: parsed === statements.at(-1) });
    }
  }

  async #ready(): Promise<void> {
    this.#responder.sendNews();
    if (this.session.transaction.status === 'idle') this.#extended.closePortals();
    this.channel.send(readyForQuery(this.session.transaction.status));
    await this.channel.flush();
  }
}
