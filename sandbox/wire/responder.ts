import { fail } from '../catalog/sql-error';
import type { Outcome, Rows } from '../session/outcome';
import type { Session } from '../session/session';
import type { Channel } from './channel';
import { ProtocolError } from './frames';
import {
  COPY_DONE,
  commandComplete,
  copyData,
  copyResponse,
  dataRow,
  parameterStatus,
  report,
} from './messages';

const MAX_COPY_BYTES = 1 << 28;

/** Sends a client what its statements gave. */
export class Responder {
  readonly #reported = new Map<string, string>();

  constructor(
    private readonly channel: Channel,
    private readonly session: Session,
  ) {}

  /** Notices, and the variables that have changed since the client was last told. */
  sendNews(): void {
    for (const [name, value] of this.session.variables.reported()) {
      if (this.#reported.get(name) !== value) this.channel.send(parameterStatus(name, value));
      this.#reported.set(name, value);
    }
    for (const notice of this.session.takeNotices())
      this.channel.send(report(notice.severity ?? 'NOTICE', notice));
  }

  /** With `commit`, an implicit transaction ends first, so that no client hears of a write that then fails. */
  async sendOutcome(outcome: Outcome, { commit = false, binary = [] as readonly boolean[] }): Promise<void> {
    const tag = await this.#transfer(outcome, binary);
    if (commit) await this.session.transaction.finishImplicit();
    this.sendNews();
    this.channel.send(commandComplete(tag));
  }

  async sendRows({ fields, rows }: Rows, binary: readonly boolean[]): Promise<void> {
    const types = fields.map(({ type }) => type);
    for (const row of binary.includes(true) ? await this.session.codec.encode(types, rows, binary) : rows) {
      this.channel.send(dataRow(row));
      await this.channel.pace();
    }
  }

  async #transfer(outcome: Outcome, binary: readonly boolean[]): Promise<string> {
    switch (outcome.type) {
      case 'done':
        return outcome.tag;
      case 'rows':
        await this.sendRows(outcome, binary);
        return `${outcome.verb} ${outcome.rows.length}`;
      case 'copy-out':
        this.channel.send(copyResponse('out', outcome.columns));
        for (const line of outcome.lines) {
          this.channel.send(copyData(line));
          await this.channel.pace();
        }
        this.channel.send(COPY_DONE);
        return `COPY ${outcome.lines.length}`;
      case 'copy-in':
        this.channel.send(copyResponse('in', outcome.columns));
        await this.channel.flush();
        return `COPY ${await outcome.load(await this.#receiveCopy())}`;
    }
  }

  async #receiveCopy(): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for (let size = 0; size <= MAX_COPY_BYTES; size += chunks.at(-1)?.length ?? 0) {
      const frame = await this.channel.reader.next();
      if (frame?.type === 'c') return Buffer.concat(chunks);
      if (frame?.type === 'f') fail(`COPY from stdin failed: ${frame.body.string()}`, { code: '57014' });
      if (!frame || !'dHS'.includes(frame.type)) {
        throw new ProtocolError('unexpected message type during COPY from stdin');
      }
      chunks.push(frame.body.rest());
    }
    return fail(`COPY FROM STDIN too large: the sandbox takes ${MAX_COPY_BYTES} bytes at once`, {
      code: '53000',
    });
  }
}
