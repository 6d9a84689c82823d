import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { reasonOf, UpstreamError, type Endpoint, type Upstreams } from '../../upstream';
import { FixtureFolder } from '../../upstream/fixtures/folder';
import { withPostgres } from '../../upstream/postgres/client';

const FILE = 'slots.json';
const VERSION = 1;

const DROP = 'SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = $1';

/**
 * The slots that this sandbox may have created. A slot that is left behind fills its upstream's disk, so
 * it is listed before it exists and until it is gone, which may be after its source and connection are.
 */
export class SlotLedger {
  readonly #path: string;
  readonly #slots: Map<string, Endpoint>;

  constructor(
    dir: string,
    private readonly upstreams: Upstreams,
  ) {
    this.#path = join(dir, FILE);
    this.#slots = new Map(existsSync(this.#path) ? read(this.#path) : []);
  }

  get names(): string[] {
    return [...this.#slots.keys()];
  }

  has(slot: string): boolean {
    return this.#slots.has(slot);
  }

  record(slot: string, endpoint: Endpoint): void {
    if (isDeepStrictEqual(this.#slots.get(slot), endpoint)) return;
    this.#slots.set(slot, endpoint);
    this.#save();
  }

  /** A slot that cannot be dropped now stays listed, for the next try. */
  async drop(slot: string): Promise<void> {
    const endpoint = this.#slots.get(slot);
    if (!endpoint) return;
    try {
      const server = this.upstreams.targetOf(endpoint);
      if (server instanceof FixtureFolder) return;
      await withPostgres(server, endpoint, async (client) => {
        // Its own stream may take a moment to notice that it was closed.
        await client.query(
          'SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = $1',
          [slot],
        );
        await client.query(DROP, [slot]);
      });
    } catch (error) {
      if (error instanceof UpstreamError) return;
      throw error;
    }
    this.#slots.delete(slot);
    this.#save();
  }

  #save(): void {
    const draft = `${this.#path}.new`;
    writeFileSync(draft, JSON.stringify({ version: VERSION, slots: [...this.#slots] }), { mode: 0o600 });
    renameSync(draft, this.#path);
  }
}

function read(path: string): [string, Endpoint][] {
  try {
    const { version, slots } = JSON.parse(readFileSync(path, 'utf8')) as {
      version: number;
      slots: [string, Endpoint][];
    };
    if (version !== VERSION) throw new Error('it was written by another version of headwater');
    return slots;
  } catch (error) {
    // A syntax error would quote the file, which holds passwords.
    throw new UpstreamError(
      `cannot read ${path}: ${error instanceof SyntaxError ? 'it is damaged' : reasonOf(error)}`,
    );
  }
}
