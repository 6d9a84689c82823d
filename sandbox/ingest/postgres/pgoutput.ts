// Version 1 of Postgres's logical replication protocol, with every value left as the text that was sent.

export interface Relation {
  readonly oid: number;
  readonly columns: readonly { readonly name: string; readonly typeOid: number }[];
}

/** `undefined` is a TOASTed value that an update did not change. */
export type Tuple = readonly (string | null | undefined)[];

export type RowChange =
  | { readonly type: 'relation'; readonly relation: Relation }
  /** `before` is absent for an insert, and `after` for a delete. */
  | { readonly type: 'row'; readonly oid: number; readonly before?: Tuple; readonly after?: Tuple }
  /** An update or a delete of a table whose replica identity is no longer FULL. */
  | { readonly type: 'partial-row'; readonly oid: number }
  | { readonly type: 'truncate'; readonly oid: number };

export type Message =
  | RowChange
  | { readonly type: 'begin' }
  | { readonly type: 'commit'; readonly lsn: bigint; readonly endLsn: bigint };

export function parseLsn(text: string): bigint {
  const [high = '', low = ''] = text.split('/');
  return (BigInt(`0x${high}`) << 32n) | BigInt(`0x${low}`);
}

class Bytes {
  #offset = 0;

  constructor(private readonly buffer: Buffer) {}

  take(length: number): Buffer {
    return this.buffer.subarray(this.#offset, (this.#offset += length));
  }

  tag(): string {
    return this.take(1).toString();
  }

  uint(length: 2 | 4): number {
    return this.take(length).readUIntBE(0, length);
  }

  lsn(): bigint {
    return this.take(8).readBigUInt64BE();
  }

  name(): string {
    return this.take(this.buffer.indexOf(0, this.#offset) - this.#offset + 1)
      .toString()
      .slice(0, -1);
  }

  tuple(): Tuple {
    return Array.from({ length: this.uint(2) }, () => {
      const kind = this.tag();
      if (kind === 't') return this.take(this.uint(4)).toString();
      return kind === 'n' ? null : undefined;
    });
  }
}

/** Types and origins give no message, since nothing here needs them. */
export function parseMessages(buffer: Buffer): Message[] {
  const bytes = new Bytes(buffer);
  const tag = bytes.tag();
  switch (tag) {
    case 'B':
      return [{ type: 'begin' }];
    case 'C':
      bytes.take(1);
      return [{ type: 'commit', lsn: bytes.lsn(), endLsn: bytes.lsn() }];
    case 'R':
      return [{ type: 'relation', relation: parseRelation(bytes) }];
    case 'I':
    case 'U':
    case 'D':
      return [parseRow(tag, bytes)];
    case 'T': {
      const length = bytes.uint(4);
      bytes.take(1);
      return Array.from({ length }, () => ({ type: 'truncate', oid: bytes.uint(4) }));
    }
    default:
      return [];
  }
}

function parseRelation(bytes: Bytes): Relation {
  const oid = bytes.uint(4);
  // Schema, name and replica identity.
  bytes.name();
  bytes.name();
  bytes.take(1);
  const columns = Array.from({ length: bytes.uint(2) }, () => {
    bytes.take(1);
    const column = { name: bytes.name(), typeOid: bytes.uint(4) };
    bytes.take(4);
    return column;
  });
  return { oid, columns };
}

function parseRow(tag: 'I' | 'U' | 'D', bytes: Bytes): RowChange {
  const oid = bytes.uint(4);
  const hasOldRow = bytes.tag() === 'O';
  if (tag === 'I') return { type: 'row', oid, after: bytes.tuple() };
  if (!hasOldRow) return { type: 'partial-row', oid };
  const before = bytes.tuple();
  if (tag === 'D') return { type: 'row', oid, before };
  bytes.take(1);
  return {
    type: 'row',
    oid,
    before,
    after: bytes.tuple().map((value, at) => (value === undefined ? before[at] : value)),
  };
}
