import { fail } from '../catalog/sql-error';
import type { TextRow } from '../engine/engine';
import type { Outcome, Prepared } from '../session/outcome';
import type { Session } from '../session/session';
import type { Channel } from './channel';
import { ProtocolError, decodeText, type Body } from './frames';
import * as messages from './messages';
import type { Responder } from './responder';

interface Portal {
  readonly prepared: Prepared;
  readonly values: TextRow;
  /** For each column of the result. */
  readonly binary: readonly boolean[];
  /** Set once it has run: the rows not sent yet, or `finished` for a statement that has none. */
  left?: Outcome | 'finished';
}

/** Parse, Bind, Describe, Execute and Close. */
export class ExtendedProtocol {
  readonly #portals = new Map<string, Portal>();

  constructor(
    private readonly channel: Channel,
    private readonly session: Session,
    private readonly responder: Responder,
  ) {}

  closePortals(): void {
    this.#portals.clear();
  }

  async parse(body: Body): Promise<void> {
    const [name, sql, oids] = [body.string(), body.string(), body.list(() => body.int32())];
    const [parsed, another] = this.session.parse(sql);
    if (another) fail('cannot insert multiple commands into a prepared statement', { code: '42601' });
    await this.session.prepare(name, parsed, oids);
    this.channel.send(messages.PARSE_COMPLETE);
  }

  async bind(body: Body): Promise<void> {
    const [portalName, name] = [body.string(), body.string()];
    const parameterFormats = body.list(() => body.uint16());
    const given = body.list(() => body.value());
    const resultFormats = body.list(() => body.uint16());

    const prepared = this.session.prepared(name);
    const { parameters, fields = [] } = prepared;
    if (given.length !== parameters.length) {
      const supplied = `bind message supplies ${given.length} parameters`;
      fail(`${supplied}, but prepared statement "${name}" requires ${parameters.length}`, { code: '08P01' });
    }
    const binary = expandFormats(parameterFormats, given.length);
    const values = binary.includes(true)
      ? await this.session.codec.decode(parameters, given, binary)
      : given.map((value) => value && decodeText(value));
    this.#portals.set(portalName, { prepared, values, binary: expandFormats(resultFormats, fields.length) });
    this.channel.send(messages.BIND_COMPLETE);
  }

  describe(body: Body): void {
    const [kind, name] = readTarget(body);
    const portal = kind === 'P' ? this.#portal(name) : undefined;
    const { parameters, fields } = portal?.prepared ?? this.session.prepared(name);
    if (!portal) this.channel.send(messages.parameterDescription(parameters.map(({ oid }) => oid)));
    this.channel.send(fields ? messages.rowDescription(fields, portal?.binary) : messages.NO_DATA);
  }

  async execute(body: Body): Promise<void> {
    const [name, limit] = [body.string(), body.int32()];
    const portal = this.#portal(name);
    const { prepared, values, binary } = portal;
    if (!prepared.parsed) {
      this.channel.send(messages.EMPTY_QUERY);
      return;
    }
    if (portal.left === 'finished') fail(`portal "${name}" cannot be run`, { code: '55000' });

    const outcome = portal.left ?? (await this.session.execute(prepared.parsed, { prepared, values }));
    if (outcome.type === 'rows' && limit > 0 && limit < outcome.rows.length) {
      portal.left = { ...outcome, rows: outcome.rows.slice(limit) };
      await this.responder.sendRows({ ...outcome, rows: outcome.rows.slice(0, limit) }, binary);
      this.channel.send(messages.PORTAL_SUSPENDED);
      return;
    }
    portal.left = outcome.type === 'rows' ? { ...outcome, rows: [] } : 'finished';
    // Unlike Postgres, the server commits after each statement and does not wait for Sync.
    await this.responder.sendOutcome(outcome, { commit: true, binary });
  }

  close(body: Body): void {
    const [kind, name] = readTarget(body);
    (kind === 'P' ? this.#portals : this.session.preparedStatements).delete(name);
    this.channel.send(messages.CLOSE_COMPLETE);
  }

  #portal(name: string): Portal {
    return this.#portals.get(name) ?? fail(`portal "${name}" does not exist`, { code: '34000' });
  }
}

function readTarget(body: Body): ['S' | 'P', string] {
  const kind = body.character();
  if (kind !== 'S' && kind !== 'P') throw new ProtocolError(`invalid type byte ${kind.charCodeAt(0)}`);
  return [kind, body.string()];
}

/** No format means text throughout, and one stands for all. */
function expandFormats(formats: readonly number[], count: number): boolean[] {
  if (formats.some((format) => format > 1)) fail('unknown format code', { code: '08P01' });
  if (formats.length > 1 && formats.length !== count) {
    fail(`expected ${count} field format specifiers, but got ${formats.length}`, { code: '08P01' });
  }
  return Array.from({ length: count }, (_, index) => (formats[index] ?? formats[0]) === 1);
}
