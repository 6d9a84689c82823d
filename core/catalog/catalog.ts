import { groupBy, uniqueBy } from '../collections';
import {
  type Address,
  addressKey,
  item,
  itemKey,
  keyOf,
  lastPart,
  type Name,
  namespaceOf,
  type Setting,
  settingKey,
  subjectOf,
} from '../model';
import { readContainers } from './containers';
import { Directory } from './directory';
import { readItems } from './items';
import type { LiveExport, LiveObject } from './live';
import { type CatalogRows, forcesTables } from './rows';
import { readSettings } from './settings';

/** The connection's own settings, which complete what a project leaves unsaid. */
export interface SessionFacts {
  readonly role: string;
  readonly database: string;
  readonly searchPath: readonly string[];
  readonly cluster: string;
  /** The role is a superuser, or the server checks no privileges. */
  readonly unrestricted: boolean;
}

/** The live catalog at one moment, in the model's terms. Temporary objects are not in it. */
export class Catalog {
  /** An old Kafka or counter source is here twice under its one name: as a source, then as its primary export. */
  readonly objects: readonly LiveObject[];
  readonly settings: readonly Setting[];
  readonly session: SessionFacts;
  readonly server: { readonly version: number; readonly forcesTables: boolean };

  readonly #byAddress: ReadonlyMap<string, LiveObject>;
  readonly #readers: ReadonlyMap<string, readonly LiveObject[]>;
  readonly #exports: ReadonlyMap<string, readonly LiveExport[]>;
  readonly #settings: ReadonlyMap<string, Setting>;
  readonly #attached: ReadonlyMap<string, readonly Setting[]>;

  constructor(readonly rows: CatalogRows) {
    const directory = new Directory(rows);
    const items = readItems(rows, directory);
    this.objects = [...readContainers(rows, directory), ...items];
    this.#byAddress = new Map(uniqueBy(this.objects, keyOf).map((object) => [keyOf(object), object]));
    this.#readers = groupBy(this.#byAddress.values(), ({ reads }) => reads.map(itemKey));
    this.#exports = groupBy(
      items.filter((live) => live.kind === 'export'),
      ({ source }) => itemKey(source),
    );

    this.settings = uniqueBy(readSettings(rows, directory, items), settingKey);
    this.#settings = new Map(this.settings.map((setting) => [settingKey(setting), setting]));
    this.#attached = groupBy(this.settings, (setting) => [subjectOf(setting) ?? []].flat().map(addressKey));

    const { role = '', database = '', search_path = '', cluster = '', unrestricted } = rows.session[0] ?? {};
    const searchPath = [...search_path.matchAll(/"((?:[^"]|"")*)"|[^\s,]+/g)].map(
      ([bare, quoted]) => quoted?.replaceAll('""', '"') ?? bare,
    );
    this.session = { role, database, searchPath, cluster, unrestricted: unrestricted === 'true' };
    this.server = { version: rows.version, forcesTables: forcesTables(rows) };
  }

  /** For the name of an old Kafka or counter source this is the source, and its `primary` is the export. */
  find(address: Address): LiveObject | undefined {
    return this.#byAddress.get(addressKey(address));
  }

  /** By `keyOf`. */
  withKey(key: string): LiveObject | undefined {
    return this.#byAddress.get(key);
  }

  item(name: Name): LiveObject | undefined {
    return this.find(item(name));
  }

  /** One object for each name. */
  named(): Iterable<LiveObject> {
    return this.#byAddress.values();
  }

  /** The export of that name, whatever its form. */
  export(name: Name): LiveExport | undefined {
    const live = this.item(name);
    return live?.kind === 'export' ? live : live?.primary;
  }

  exportsOf(source: Name): readonly LiveExport[] {
    return this.#exports.get(itemKey(source)) ?? [];
  }

  /** The items that depend directly on one: views, indexes and sinks, and a source's exports and progress. */
  readersOf(name: Name): readonly LiveObject[] {
    return this.#readers.get(itemKey(name)) ?? [];
  }

  /** The live setting that is about the same thing. Its value may differ. */
  setting(like: Setting): Setting | undefined {
    return this.#settings.get(settingKey(like));
  }

  /** The grants and column comments of an object. */
  attachedTo(address: Address): readonly Setting[] {
    return this.#attached.get(addressKey(address)) ?? [];
  }

  /** The catalog as it would be after dropping items, schemas and clusters that nothing else needs. */
  afterDrops(dropped: readonly LiveObject[]): Catalog {
    const gone = new Set(dropped.map(({ kind, id }) => `${namespaceOf(kind)} ${id}`));
    const { rows } = this;
    return new Catalog({
      ...rows,
      items: rows.items.filter(({ id }) => !gone.has(`item ${id}`)),
      schemas: rows.schemas.filter(({ id }) => !gone.has(`schema ${id}`)),
      defaultPrivileges: rows.defaultPrivileges.filter(({ schema_id }) => !gone.has(`schema ${schema_id}`)),
      clusters: rows.clusters.filter(({ id }) => !gone.has(`cluster ${id}`)),
      replicas: rows.replicas.filter(({ cluster_id }) => !gone.has(`cluster ${cluster_id}`)),
    });
  }

  /** The catalog as it would be after renaming objects. Everything binds by id, so only their rows change. */
  afterRenames(renames: readonly { readonly live: LiveObject; readonly to: Name }[]): Catalog {
    if (renames.length === 0) return this;
    const names = new Map(
      renames.map(({ live, to }) => [`${namespaceOf(live.kind)} ${live.id}`, lastPart(to)]),
    );
    const renamed = <Row extends { id: string; name: string }>(
      namespace: string,
      rows: readonly Row[],
    ): Row[] => rows.map((row) => ({ ...row, name: names.get(`${namespace} ${row.id}`) ?? row.name }));
    const { rows } = this;
    return new Catalog({
      ...rows,
      items: renamed('item', rows.items),
      schemas: renamed('schema', rows.schemas),
      clusters: renamed('cluster', rows.clusters),
      replicas: renamed('replica', rows.replicas),
    });
  }
}
