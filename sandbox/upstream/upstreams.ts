import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Decoding, SchemaRegistry } from '../../core/sql';
import { FixtureFolder } from './fixtures/folder';
import { fixtureTables } from './fixtures/tables';
import { readTopic } from './fixtures/topics';
import { pinSchemas } from './formats/seed';
import { withPostgres, type PostgresServer } from './postgres/client';
import { publishedTables, requireReplication } from './postgres/discovery';
import { UpstreamError, type Endpoint, type UpstreamTable } from './upstream';

const HOST_AND_PORT = /^\[?([^/\\]+?)\]?:(\d+)$/;

/** Reads `--upstream HOST=TARGET` flags. Folders become absolute, and must exist. */
export function parseUpstreamFlags(flags: readonly string[]): Record<string, string> {
  const entries = flags.map((flag): [string, string] => {
    const [, host, target] = /^([^=]+)=(.+)$/.exec(flag) ?? [];
    if (host === undefined || target === undefined) {
      throw new UpstreamError(`--upstream ${flag}: write HOST=TARGET, where TARGET is host:port or a folder`);
    }
    if (HOST_AND_PORT.test(target)) return [host, target];
    if (!existsSync(target) || !statSync(target).isDirectory()) {
      throw new UpstreamError(`--upstream ${flag}: ${target} is neither host:port nor a folder`);
    }
    return [host, resolve(target)];
  });
  return Object.fromEntries(entries);
}

/** The sandbox's only way out: it reaches what `--upstream` maps, and nothing that a connection names. */
export class Upstreams {
  readonly #targets = new Map<string, PostgresServer | FixtureFolder>();

  constructor(targets: Readonly<Record<string, string>>) {
    for (const [name, target] of Object.entries(targets)) {
      const [, host, port] = HOST_AND_PORT.exec(target) ?? [];
      this.#targets.set(name.toLowerCase(), host ? { host, port: Number(port) } : new FixtureFolder(target));
    }
  }

  targetOf({ addresses, connector }: Endpoint): PostgresServer | FixtureFolder {
    const hosts = addresses.map((address) => address.replace(/:\d+$/, ''));
    const target = [...addresses, ...hosts]
      .map((name) => this.#targets.get(name.toLowerCase()))
      .find(Boolean);
    const host = hosts[0] ?? '';
    if (!target) {
      const targets = connector === 'postgres' ? 'host:port of a Postgres, or a folder' : 'a folder';
      throw new UpstreamError(
        `the sandbox does not dial ${host}: start it with --upstream ${host}=TARGET, where TARGET is ${targets} of fixtures`,
      );
    }
    if (connector !== 'postgres' && !(target instanceof FixtureFolder)) throw needsFolder(host);
    return target;
  }

  async validate(endpoint: Endpoint): Promise<void> {
    const target = this.targetOf(endpoint);
    if (target instanceof FixtureFolder) target.manifest();
    else await withPostgres(target, endpoint, requireReplication);
  }

  /** The tables of a Postgres publication, or of a MySQL or SQL Server database. */
  async tables(endpoint: Endpoint, publication?: string): Promise<UpstreamTable[]> {
    const target = this.targetOf(endpoint);
    if (target instanceof FixtureFolder) return fixtureTables(target, endpoint, publication);
    return withPostgres(target, endpoint, async (client) => {
      await requireReplication(client);
      return publishedTables(client, publication ?? '');
    });
  }

  requireTopic(endpoint: Endpoint, topic: string): void {
    readTopic(this.#folderOf(endpoint), topic);
  }

  /** For each partition, the first offset at or after a time. A negative time counts back from now. */
  offsetsAt(endpoint: Endpoint, topic: string, timestamp: number): number[] {
    const start = timestamp < 0 ? Date.now() + timestamp : timestamp;
    const { ends, messages } = readTopic(this.#folderOf(endpoint), topic);
    return ends.map(
      (end, partition) =>
        messages.find((message) => message.partition === partition && message.timestamp >= start)?.offset ??
        end,
    );
  }

  /** Gives each format that uses a schema registry the `SEED` that it is read with from now on. */
  pinSchemas(
    decoding: Decoding,
    topic: string,
    endpointOf: (registry: SchemaRegistry) => Endpoint,
  ): Decoding {
    return pinSchemas(decoding, topic, (registry) => this.#folderOf(endpointOf(registry)));
  }

  #folderOf(endpoint: Endpoint): FixtureFolder {
    const target = this.targetOf(endpoint);
    if (target instanceof FixtureFolder) return target;
    throw needsFolder(endpoint.addresses.join(', '));
  }
}

function needsFolder(host: string): UpstreamError {
  return new UpstreamError(`only Postgres can be a real server: map ${host} to a folder with --upstream`);
}
