import { type Catalog, definitionOf, type LiveObject, type Scope } from '../../core';
import { uniqueBy } from '../../core/collections';
import { HeadwaterError, RefusedError } from '../../core/errors';
import {
  type CatalogObject,
  formatName,
  keyOf,
  type Name,
  parentOf,
  type Project,
  sameName,
} from '../../core/model';
import { consentFor } from '../../core/plan/checks/consent';
import { baseName, isScratch } from '../../core/plan/scratch';

const MAX_NAME_LENGTH = 60;

/** One developer's schemas. They are known by a comment, since a name alone does not prove that a schema is ours. */
export class DevEnvironment {
  readonly name: string;
  readonly #comment: string;

  constructor(
    project: string,
    name: string,
    private readonly database?: string,
  ) {
    // The name of a branch or a user will do.
    this.name = name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_');
    if (!/[^_]/.test(this.name) || this.name.length > MAX_NAME_LENGTH)
      throw new HeadwaterError(
        `--name takes 1 to ${MAX_NAME_LENGTH} letters and digits, such as --name pr_123.`,
      );
    this.#comment = `Made by \`headwater dev --name ${this.name}\` for the project ${project}.`;
  }

  readonly nameOf = ([database = '', schema = '', ...item]: Name): Name => [
    this.database ?? database,
    `${schema}_dev_${this.name}`,
    ...item,
  ];

  /** What it takes for the environment to hold these objects and nothing else. With none, it goes altogether. */
  holding(
    objects: readonly CatalogObject[],
    catalog: Catalog,
  ): { project: Project; scope: Scope; allow: string[] } {
    const comment = this.#comment;
    const isOurs = (live: LiveObject | undefined): boolean => live?.comment === comment;
    const within = (name: Name): LiveObject[] =>
      catalog.itemsWhere((entry) => sameName(parentOf(entry.name), name));

    const schemas = uniqueBy(
      objects.map(({ name }) => parentOf(name)),
      formatName,
    );
    for (const name of schemas) {
      // An empty one may be ours, from a run that was killed before the comment.
      if (isOurs(catalog.find({ namespace: 'schema', name })) || within(name).length === 0) continue;
      throw new RefusedError(
        `Schema ${formatName(name)} is in use, and \`headwater dev\` did not make it for this project. Choose another --name.`,
      );
    }
    const database = this.database === undefined || objects.length === 0 ? undefined : [this.database];
    const liveDatabase = database && catalog.find({ namespace: 'database', name: database });
    const resources: CatalogObject[] = [
      ...(database && (!liveDatabase || isOurs(liveDatabase))
        ? [{ kind: 'database', name: database, comment } as const]
        : []),
      ...schemas.map((name) => ({ kind: 'schema', name, comment }) as const),
      ...objects.map((object) => (object.kind === 'table' ? { ...object, comment } : object)),
    ];

    const wanted = new Set(resources.map(keyOf));
    const ours = catalog.containers.filter(isOurs);
    const bornWithDatabase = ours
      .filter((live) => live.kind === 'database' && !wanted.has(keyOf(live)))
      .flatMap(({ name }) => catalog.find({ namespace: 'schema', name: [...name, 'public'] }) ?? []);
    const items = ours.flatMap(({ name }) => within(name));
    // What a killed run left beside an object that is still wanted is for the planner to finish.
    const drop = [...items, ...bornWithDatabase, ...ours]
      .filter((live) => live.kind !== 'unreadable')
      .filter(
        (live) =>
          !wanted.has(keyOf(live)) &&
          !(isScratch(live.name) && wanted.has(keyOf({ ...live, name: baseName(live.name) }))),
      );
    const seeds = items.filter((live) => live.kind === 'table' && isOurs(live));
    return {
      project: { resources },
      scope: { select: () => true, drop: drop.map((live) => definitionOf(live)) },
      allow: seeds.map(({ name }) => consentFor({ type: 'drops-data', object: formatName(name) })),
    };
  }
}
