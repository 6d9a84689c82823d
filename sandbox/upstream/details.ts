import { randomUUID } from 'node:crypto';
import { UpstreamError, type UpstreamTable } from './upstream';

const VERSION = 1;

/** What the `DETAILS` option of a source or an export pins at creation. */
export interface Details {
  /** A Postgres source's replication slot. */
  readonly slot?: string;
  /** The upstream table of a database export, as it was then. */
  readonly table?: UpstreamTable;
}

export function newSlotName(): string {
  return `materialize_${randomUUID().replaceAll('-', '')}`;
}

/** Hex, like the server's, and as opaque to clients. */
export function encodeDetails(details: Details): string {
  return Buffer.from(JSON.stringify({ version: VERSION, ...details })).toString('hex');
}

export function decodeDetails(hex: string): Details {
  const { version, ...details } = JSON.parse(Buffer.from(hex, 'hex').toString()) as Details & {
    version: number;
  };
  if (version !== VERSION) {
    throw new UpstreamError('DETAILS was not written by this version of the sandbox');
  }
  return details;
}
