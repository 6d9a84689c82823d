import type { Catalog } from '../../../catalog/catalog';
import { groupBy, uniqueBy } from '../../../collections';
import { RefusedError } from '../../../errors';
import { formatName, addressKey, keyOf, type Setting, settingKey, subjectOf } from '../../../model';
import { redactSql } from '../../../sql';
import { inheritance } from '../../steps/attachments';
import type { Changes } from '../../compare/changes';
import type { Build } from '../../context';
import { digest } from '../../checks/fingerprint';
import { isProvable } from '../../kinds/traits';
import type { Remembered } from '../../dependents/memo';
import { asItStands } from '../../dependents/readers';
import { basisOf } from './basis';
import { isRepointing } from '../../kinds/sink';
import type { Layout } from './layout';
import { type Deploy, DEPLOY_FORMAT_VERSION, type Member } from './marker';

/** What the marker says of a layout. The same project on the same production gives the same record, id included. */
export function recordOf(
  layout: Layout,
  changes: Changes,
  settings: readonly Setting[],
  catalog: Catalog,
): Deploy {
  const builds = layout.builds.filter(({ object }) => layout.members.has(keyOf(object)));
  const isRecreated = ({ object }: Build): boolean => layout.interrupted.has(keyOf(object));
  const clusters = [...layout.members]
    .flatMap((key) => catalog.withKey(key) ?? [])
    .filter((live) => live.kind === 'cluster');
  const members = [
    ...clusters.map(({ kind, name }): Member => ({ kind, name })),
    ...builds.map((build) => memberOf(build, isRecreated(build), changes)),
  ];

  const declared = groupBy(settings, (setting) => [subjectOf(setting) ?? []].flat().map(addressKey));
  const recreated = builds.filter(isRecreated);
  const repointed = [...changes.kept.values()].flatMap(({ object, live, mismatches }) =>
    object.kind === 'sink' &&
    live.kind === 'sink' &&
    mismatches.some(isRepointing) &&
    !layout.members.has(keyOf(live))
      ? [{ live, from: object.from }]
      : [],
  );
  const green: Remembered[] = [
    ...recreated.map((build) => successorEntry(build, declared.get(keyOf(build.object)) ?? [], catalog)),
    ...repointed.map(({ live, from }) => ({ object: { ...asItStands(live), from }, settings: [] })),
  ];
  const blue = [...recreated.flatMap(({ old }) => old ?? []), ...repointed.map(({ live }) => live)].flatMap(
    (old) =>
      old.kind === 'unreadable' ? [] : { object: asItStands(old), settings: inheritance(old, catalog) },
  );
  for (const { object } of builds) checkRecordable(object);
  const late = withoutOrigins({ green, blue });
  const basis = basisOf({ members, late }, catalog);
  const id = digest([basis, late, withoutOrigins(builds.map(({ object }) => object))]).slice(0, 8);
  return { formatVersion: DEPLOY_FORMAT_VERSION, id, basis, members, late };
}

/** The record is a view, whose text every role can read. It holds the hooks that run at the promotion. */
function checkRecordable(object: Build['object']): void {
  const { before = [], after = [] } = object.hooks ?? {};
  if ([...(isProvable(object) ? [] : before), ...after].every((sql) => redactSql(sql) === sql)) return;
  throw new RefusedError(
    `A hook of ${formatName(object.name)} holds a secret or a password, which a deploy would have to record on the server until it is promoted. ` +
      'Move the statement to an on-run-start hook or a macro for run-operation, or build this model with `headwater run`.',
  );
}

function memberOf({ object, old }: Build, isRecreated: boolean, { builds, kept }: Changes): Member {
  const { kind, name, hooks } = object;
  return {
    kind,
    name,
    ...(!old && { isNew: true }),
    ...((builds.has(keyOf(object)) || kept.has(keyOf(object))) && { isSelected: true }),
    ...(isRecreated && { isRecreated }),
    ...(object.kind === 'table' && { rows: digest(object.rows ?? []) }),
    ...(!isRecreated && hooks?.after.length && { afterHooks: hooks.after }),
  };
}

/** With all that it inherits, since its predecessor is gone by the time it is created. */
function successorEntry({ object, old }: Build, declared: readonly Setting[], catalog: Catalog): Remembered {
  const inherited = (old ? inheritance(old, catalog) : []).map((setting) =>
    setting.kind === 'column-comment' ? { ...setting, ifExists: true } : setting,
  );
  // The hooks that come before it ran with its proof.
  const hooks = object.hooks && isProvable(object) ? { ...object.hooks, before: [] } : object.hooks;
  const comment = object.comment === undefined ? old?.comment : object.comment;
  return {
    object: { ...object, hooks, comment, owner: object.owner ?? old?.owner },
    settings: uniqueBy([...declared, ...inherited], settingKey),
  };
}

/** Where a thing is declared is no part of what is deployed. */
function withoutOrigins<T>(value: T): T {
  return JSON.parse(
    JSON.stringify(value, (key, part: unknown) => (key === 'origin' ? undefined : part)),
  ) as T;
}
