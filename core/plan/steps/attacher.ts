import type { LiveObject } from '../../catalog/live';
import { groupBy, sortedBy, uniqueBy } from '../../collections';
import {
  addressKey,
  addressOf,
  type DefaultPrivilege,
  isSetting,
  keyOf,
  type Setting,
  settingKey,
  subjectOf,
} from '../../model';
import { type Attachments, attachmentSteps, inheritance } from './attachments';
import type { Build, Context, Desired } from '../context';
import type { Remembered } from '../dependents/memo';
import type { Step } from '../plan-types';
import { normalizeSetting } from '../resolve/resolve';
import { liveSettings, sameValue, settingStep, valueOf } from './settings';
import { revocationSteps } from './revocations';

/** Knows who is to own, read and describe each object: by the project, a predecessor, or a killed run's memo. */
export class Attacher {
  readonly #declared: Map<string, Setting[]>;
  readonly #free: readonly Setting[];
  readonly #revoked: readonly Setting[];
  readonly #done = new Set<string>();
  #defaults?: readonly DefaultPrivilege[];

  constructor(
    settings: readonly Setting[],
    private readonly remembered: ReadonlyMap<string, Remembered>,
    private readonly context: Context,
  ) {
    this.#declared = groupBy(settings, (setting) => [subjectOf(setting) ?? []].flat().map(addressKey));
    this.#free = settings.filter((setting) => !subjectOf(setting));
    const declared = new Set(settings.map(settingKey));
    this.#revoked = (context.scope.drop ?? [])
      .filter(isSetting)
      .map(normalizeSetting)
      .filter((setting) => !declared.has(settingKey(setting)))
      .flatMap((setting) => liveSettings(setting, context.catalog));
  }

  /** For a new object, which is `placed` when the steps run, and `live` if a killed run made it. */
  forBuild({ object, old }: Build, placed: Desired, live?: LiveObject): Step[] {
    const { catalog } = this.context;
    const excluded = object.kind === 'export' ? object.excludeColumns : [];
    const carried = (old ? inheritance(old, catalog) : []).filter(
      (setting) =>
        !this.#revoked.includes(setting) &&
        !(setting.kind === 'column-comment' && excluded.includes(setting.column)),
    );
    const stepsFor = (wanted: Attachments): Step[] =>
      attachmentSteps(placed, object.name, wanted, live, catalog);
    const asBefore = old
      ? stepsFor({ owner: old.owner, comment: old.comment, settings: [], inherited: carried })
      : [];
    const unchanged = new Set(asBefore.map(({ sql }) => sql.join()));
    const wanted = this.#wanted(object, old, carried);
    const hasPredecessor = old !== undefined || this.remembered.has(keyOf(object));
    const revoked = hasPredecessor
      ? revocationSteps(placed, object.name, wanted, live, this.#defaultPrivileges(), catalog)
      : [];
    return [
      ...stepsFor(wanted).map((step): Step =>
        unchanged.has(step.sql.join()) ? { ...step, carried: true } : step,
      ),
      ...revoked.map((step): Step => ({ ...step, carried: true })),
    ];
  }

  /** Those that will be in force when the plan's objects are created. */
  #defaultPrivileges(): readonly DefaultPrivilege[] {
    return (this.#defaults ??= [...this.context.catalog.outerSettings, ...this.#free]
      .filter((setting) => setting.kind === 'default-privilege')
      .filter((setting) => !this.#revoked.includes(setting)));
  }

  forKept(object: Desired | LiveObject, live: LiveObject): Step[] {
    const { catalog } = this.context;
    const wanted = this.#wanted(object, undefined, []);
    // A killed run may have created it again, and not got as far as taking back what default privileges gave it.
    const revoked =
      live.kind !== 'unreadable' && this.remembered.has(keyOf(object))
        ? revocationSteps(live, live.name, wanted, undefined, this.#defaultPrivileges(), catalog)
        : [];
    return [...attachmentSteps(live, live.name, wanted, live, catalog), ...revoked];
  }

  #wanted(
    object: Desired | LiveObject,
    old: LiveObject | undefined,
    carried: readonly Setting[],
  ): Attachments {
    const key = keyOf(object);
    // While the predecessor is there, it knows better than a memo what has been granted or revoked since.
    const memo = old ? undefined : this.remembered.get(key);
    this.#done.add(key);
    return {
      owner: object.owner ?? memo?.object.owner ?? old?.owner,
      comment: object.comment === undefined ? (memo?.object.comment ?? old?.comment) : object.comment,
      settings: this.#declared.get(key) ?? [],
      inherited: [...carried, ...(memo?.settings ?? [])],
    };
  }

  /** For the objects that the plan does not otherwise touch. Call it last. */
  forOthers(): Step[] {
    const { catalog } = this.context;
    const addresses = [
      ...[...this.#declared.values()].flatMap((settings) =>
        settings.slice(0, 1).flatMap((setting) => subjectOf(setting) ?? []),
      ),
      ...[...this.remembered.values()].map(({ object }) => addressOf(object)),
    ];
    return addresses.flatMap((address) => {
      if (this.#done.has(addressKey(address))) return [];
      const live = catalog.find(address);
      if (live) return this.forKept({ ...live, owner: undefined, comment: undefined }, live);
      // The server has yet to make it, as one of all the tables of a source.
      return (this.#declared.get(addressKey(address)) ?? []).map((setting) => settingStep('create', setting));
    });
  }

  /** For settings that are attached to no object. */
  forKinds(...kinds: readonly Setting['kind'][]): Step[] {
    const settings = uniqueBy(
      this.#free.filter(({ kind }) => kinds.includes(kind)),
      settingKey,
    );
    return sortedBy(settings, settingKey).flatMap((setting): Step[] => {
      const live = this.context.catalog.setting(setting);
      if (!live) return [settingStep('create', setting)];
      const differences = [{ property: 'value', live: valueOf(live), declared: valueOf(setting) }];
      return sameValue(setting, live) ? [] : [{ ...settingStep('alter', setting), differences }];
    });
  }

  revocations(): Step[] {
    return this.#revoked.map((setting) => {
      const subject = subjectOf(setting);
      return settingStep('drop', setting, subject && this.context.catalog.find(subject));
    });
  }
}
