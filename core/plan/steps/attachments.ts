import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { uniqueBy } from '../../collections';
import {
  addressOf,
  attachTo,
  type CatalogObject,
  formatName,
  type Name,
  type Setting,
  settingKey,
  storedComment,
} from '../../model';
import { printName, quoteString, factsOf } from '../../sql';
import type { Difference, Step } from '../plan-types';
import { isProgressSubsource, privilegesOf, sqlTarget } from '../server-kind';
import { liveSettings, sameValue, settingStep, twinOf, valueOf } from './settings';
import { step } from './step';

/** What is attached to an object and is not part of its definition. */
export interface Attachments {
  readonly owner?: string;
  readonly comment?: string | null;
  readonly settings: readonly Setting[];
  /** Settings of a predecessor, to be carried over where they still apply. */
  readonly inherited?: readonly Setting[];
}

/** The grants and column comments that a successor takes over. An owner's own privileges come with owning. */
export function inheritance(old: LiveObject, catalog: Catalog): Setting[] {
  return catalog
    .attachedTo(addressOf(old))
    .filter((setting) => setting.kind !== 'grant' || setting.role !== old.owner);
}

/** How the live owner and comment differ from the declared ones. */
export function attachmentDifferences(
  wanted: Pick<Attachments, 'owner' | 'comment'>,
  live: LiveObject,
  catalog: Catalog,
): Difference[] {
  const twin = live.kind === 'source' ? twinOf(live.name, catalog) : undefined;
  const differences: Difference[] = [];
  // An index and a progress subsource have the owner of what they belong to.
  const ownable =
    live.kind !== 'index' &&
    live.kind !== 'role' &&
    !isProgressSubsource(live) &&
    !factsOf(live.kind)?.isImmutable;
  if (ownable && wanted.owner !== undefined && wanted.owner !== live.owner) {
    differences.push({ property: 'owner', live: live.owner, declared: wanted.owner });
  }
  const comment = live.comment ?? twin?.comment ?? null;
  if (wanted.comment !== undefined && wanted.comment !== comment) {
    differences.push({
      property: 'comment',
      live: comment ?? undefined,
      declared: wanted.comment ?? undefined,
    });
  }
  return differences;
}

/**
 * The statements that give `subject` what it lacks. `live` is absent where an earlier step creates it.
 * They are shown under `shownAs`, since the subject may have a staging name.
 */
export function attachmentSteps(
  subject: CatalogObject | LiveObject,
  shownAs: Name,
  wanted: Attachments,
  live: LiveObject | undefined,
  catalog: Catalog,
): Step[] {
  const fresh = { ...subject, id: '', reads: [], shape: [], owner: catalog.session.role, comment: null };
  const current = live ?? fresh;
  const differences = attachmentDifferences(wanted, live ?? { ...fresh, name: [] }, catalog);
  const twin = live?.kind === 'source' ? twinOf(live.name, catalog) : undefined;
  const leftOut = leftOutOf(subject);
  const commentOn = (holder: CatalogObject | LiveObject, text: string | undefined): string => {
    const stored = storedComment(text, leftOut);
    return `COMMENT ON ${sqlTarget(holder)} IS ${stored === undefined ? 'NULL' : quoteString(stored)}`;
  };
  const isUnrecorded =
    leftOut.join() !== leftOutOf(live).join() &&
    storedComment(wanted.comment ?? undefined, leftOut) !== (wanted.comment ?? undefined) &&
    !differences.some(({ property }) => property === 'comment');
  const recording = isUnrecorded
    ? [
        step('alter', subject, [commentOn(subject, wanted.comment ?? undefined)], {
          name: formatName(shownAs),
        }),
      ]
    : [];
  const own = differences.map((difference) => {
    const { property, declared } = difference;
    const commented =
      declared === undefined
        ? [current, twin].filter((holder) => typeof holder?.comment === 'string')
        : [subject];
    const sql =
      property === 'owner'
        ? [`ALTER ${sqlTarget(subject)} OWNER TO ${printName([declared ?? ''])}`]
        : commented.map((holder = subject) => commentOn(holder, declared));
    return step('alter', subject, sql, { name: formatName(shownAs), differences: [difference] });
  });

  // Changing the owner moves the old owner's privileges to the new one.
  const newOwner = differences.find(({ property }) => property === 'owner')?.declared;
  const privileges = privilegesOf(subject);
  const declared = wanted.settings.flatMap((setting): Setting[] =>
    setting.kind === 'grant' && setting.privilege === 'ALL'
      ? privileges.map((privilege) => ({ ...setting, privilege }))
      : [setting],
  );
  const inherited = (wanted.inherited ?? []).filter(
    (setting) => setting.kind !== 'grant' || privileges.includes(setting.privilege),
  );
  const settings = uniqueBy([...declared, ...inherited], (setting) =>
    settingKey(attachTo(setting, shownAs)),
  ).flatMap((setting): Step[] => {
    const lostWithOwner =
      setting.kind === 'grant' && newOwner !== undefined && setting.role === current.owner;
    const comesWithOwner =
      setting.kind === 'grant' && setting.role === (newOwner ?? (live ? undefined : current.owner));
    const [found] = live && !lostWithOwner ? liveSettings(attachTo(setting, subject.name), catalog) : [];
    if (comesWithOwner || (found && sameValue(setting, found))) return [];
    const isOptionalComment =
      setting.kind === 'column-comment' && (setting.ifExists ?? !declared.includes(setting));
    if (isOptionalComment && live && !live.shape.some(({ name }) => name === setting.column)) return [];
    return [
      {
        ...settingStep(found ? 'alter' : 'create', attachTo(setting, shownAs), subject),
        ...(found && {
          differences: [{ property: 'comment', live: valueOf(found), declared: valueOf(setting) }],
        }),
        ...(isOptionalComment && { ifColumn: setting.column }),
      },
    ];
  });
  return [...recording, ...own, ...settings];
}

function leftOutOf(object: CatalogObject | LiveObject | undefined): readonly string[] {
  return (object?.kind === 'export' ? object.leftOut : undefined) ?? [];
}
