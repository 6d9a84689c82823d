import { groupBy, sortedBy, uniqueBy } from '../collections';
import {
  type Address,
  addressKey,
  clusterOf,
  formatName,
  item,
  keyOf,
  lastPart,
  type Name,
  namespaceOf,
  parentOf,
  sameName,
  type Setting,
  settingKey,
  subjectOf,
} from '../model';
import { readContainers } from './containers';
import { Directory } from './directory';
import { type ItemEntry, ItemIndex } from './item-index';
import type { LiveExport, LiveObject } from './live';
import { type CatalogRows, forcesTables } from './rows';
import { readItemSettings, readOuterSettings } from './settings';

/** The connection's own settings, which complete what a project leaves unsaid. */
export interface SessionFacts {
  readonly role: string;
  readonly database: string;
  readonly searchPath: readonly string[];
  readonly cluster: string;
  /** The role is a superuser, or the server checks no privileges. */
  readonly unrestricted: boolean;
}

/**
 * The live catalog at one moment, in the model's terms. Temporary objects are not in it. An item is parsed when it is
 * first asked for, so code that every plan runs should look things up, and not go through `named`, `objects` or `settings`.
 */
export class Catalog {
  readonly session: SessionFacts;
  readonly server: { readonly version: number; readonly forcesTables: boolean };
  /** The objects outside schemas. */
  readonly containers: readonly LiveObject[];
  /** All settings but those that are attached to items. */
  readonly outerSettings: readonly Setting[];

  readonly #directory: Directory;
  readonly #items: ItemIndex;
  readonly #containers: ReadonlyMap<string, LiveObject>;
  readonly #unattached: ReadonlyMap<string, Setting>;
  readonly #attached: Map<string, readonly Setting[]>;
  #objects?: readonly LiveObject[];
  #settings?: readonly Setting[];

  constructor(readonly rows: CatalogRows) {
    const directory = (this.#directory = new Directory(rows));
    this.#items = new ItemIndex(rows, directory);
    this.containers = uniqueBy(readContainers(rows, directory), keyOf);
    this.#containers = new Map(this.containers.map((object) => [keyOf(object), object]));
    const settings = (this.outerSettings = uniqueBy(readOuterSettings(rows, directory), settingKey));
    this.#unattached = new Map(
      settings.filter((each) => !subjectOf(each)).map((each) => [settingKey(each), each]),
    );
    this.#attached = groupBy(settings, (setting) => [subjectOf(setting) ?? []].flat().map(addressKey));

    const { role = '', database = '', search_path = '', cluster = '', unrestricted } = rows.session[0] ?? {};
    const searchPath = [...search_path.matchAll(/"((?:[^"]|"")*)"|[^\s,]+/g)].map(
      ([bare, quoted]) => quoted?.replaceAll('""', '"') ?? bare,
    );
    this.session = { role, database, searchPath, cluster, unrestricted: unrestricted === 'true' };
    this.server = { version: rows.version, forcesTables: forcesTables(rows) };
  }

  /** An old Kafka or counter source is here twice under its one name: as a source, then as its primary export. */
  get objects(): readonly LiveObject[] {
    return (this.#objects ??= [...this.containers, ...this.#items.where(() => true).flat()]);
  }

  get settings(): readonly Setting[] {
    return (this.#settings ??= [
      ...this.outerSettings,
      ...this.itemsWhere(() => true).flatMap(({ name }) => this.attachedTo(item(name))),
    ]);
  }

  /** For the name of an old Kafka or counter source this is the source, and its `primary` is the export. */
  find(address: Address): LiveObject | undefined {
    return this.withKey(addressKey(address));
  }

  /** By `keyOf`. */
  withKey(key: string): LiveObject | undefined {
    return this.#containers.get(key) ?? this.#items.withKey(key);
  }

  item(name: Name): LiveObject | undefined {
    return this.find(item(name));
  }

  /** One object for each name. */
  named(): Iterable<LiveObject> {
    return [...this.containers, ...this.itemsWhere(() => true)];
  }

  /** Every item, unparsed. */
  entries(): ItemEntry[] {
    return this.#items.entries();
  }

  /** Parses only the items that pass the test, and gives them by name. */
  itemsWhere(test: (entry: ItemEntry) => boolean): LiveObject[] {
    return this.#items.where(test).flatMap((objects) => objects.slice(0, 1));
  }

  itemsInSchema(schema: Name): LiveObject[] {
    return this.itemsWhere(({ name }) => sameName(parentOf(name), schema));
  }

  /** The catalog lists no cluster for some items that have one, such as a webhook that is a table. */
  itemsInCluster(wanted: string): LiveObject[] {
    return this.itemsWhere(({ type, cluster = wanted }) => type !== 'view' && cluster === wanted).filter(
      (live) => (live.kind === 'unreadable' ? live.cluster : clusterOf(live)) === wanted,
    );
  }

  /** The export of that name, whatever its form. */
  export(name: Name): LiveExport | undefined {
    const live = this.item(name);
    return live?.kind === 'export' ? live : live?.primary;
  }

  exportsOf(source: Name): readonly LiveExport[] {
    const exports = [this.item(source)?.primary, ...this.readersOf(source)].filter(
      (live): live is LiveExport => live?.kind === 'export' && sameName(live.source, source),
    );
    return sortedBy(exports, ({ name }) => formatName(name));
  }

  /** The items that depend directly on one: views, indexes and sinks, and a source's exports and progress. */
  readersOf(name: Name): readonly LiveObject[] {
    return this.#items.readersOf(name);
  }

  /** The live setting that is about the same thing. Its value may differ. */
  setting(like: Setting): Setting | undefined {
    const [key, subject] = [settingKey(like), subjectOf(like)];
    if (!subject) return this.#unattached.get(key);
    return this.attachedTo(subject).find(
      (setting) => setting.kind === like.kind && settingKey(setting) === key,
    );
  }

  /** The grants and column comments of an object. */
  attachedTo(address: Address): readonly Setting[] {
    const key = addressKey(address);
    const [row, live] = this.#attached.has(key) ? [] : [this.#items.rowOf(key), this.withKey(key)];
    if (row && live)
      this.#attached.set(key, uniqueBy(readItemSettings(live, row.privileges, this.#directory), settingKey));
    return this.#attached.get(key) ?? [];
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
