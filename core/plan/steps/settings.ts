import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { ProjectError } from '../../errors';
import {
  attachTo,
  type CatalogObject,
  formatName,
  type Name,
  type Parameter,
  type Setting,
  subjectOf,
} from '../../model';
import { printName, quoteString } from '../../sql';
import type { Step } from '../plan-types';
import { grantTarget } from '../server-kind';

type Subject = CatalogObject | LiveObject;

/** The server's migration swaps a source with its progress, and what is attached stays with the id. */
export function twinOf(name: Name, catalog: Catalog): LiveObject | undefined {
  const live = catalog.item(name);
  if (live?.kind === 'progress' && live.form === 'view') return catalog.item(live.source);
  return live?.kind === 'source' && live.syntax === 'tables' && live.progress
    ? catalog.item(live.progress)
    : undefined;
}

/** The live settings that stand for a declared one: on its own object, or on that object's twin. */
export function liveSettings(setting: Setting, catalog: Catalog): Setting[] {
  const subject = subjectOf(setting);
  const twin = subject?.namespace === 'item' ? twinOf(subject.name, catalog) : undefined;
  return [setting, ...(twin ? [attachTo(setting, twin.name)] : [])].flatMap(
    (like) => catalog.setting(like) ?? [],
  );
}

export function valueOf(setting: Setting): string | undefined {
  if (setting.kind === 'column-comment') return setting.text;
  return setting.kind === 'parameter' ? setting.value : undefined;
}

const SWITCHES: Readonly<Record<string, string>> = { true: 'on', false: 'off' };

export function sameValue(declared: Setting, live: Setting): boolean {
  if (declared.kind !== 'parameter' || live.kind !== 'parameter') return valueOf(declared) === valueOf(live);
  // The server prints switches, lists and names in its own way.
  const normal = ({ value }: Parameter): string =>
    SWITCHES[value.toLowerCase()] ?? value.replace(/[\s"]/g, '');
  return normal(declared) === normal(live);
}

/** `subject` is the object that a grant is on, under the name that it has when the statement runs. */
export function settingStep(action: 'create' | 'alter' | 'drop', setting: Setting, subject?: Subject): Step {
  return {
    action,
    kind: setting.kind,
    name: describeSetting(setting),
    sql: [settingSql(setting, action !== 'drop', subject)],
    hazards: [],
  };
}

function describeSetting(setting: Setting): string {
  switch (setting.kind) {
    case 'grant':
      return setting.on === 'system' ? 'system' : formatName(setting.on.name);
    case 'column-comment':
      return formatName([...setting.on, setting.column]);
    case 'parameter':
      return formatName([...(setting.role === undefined ? [] : [setting.role]), setting.parameter]);
    default:
      return formatName([setting.role]);
  }
}

function roleName(role: string): string {
  return role === 'PUBLIC' ? role : printName([role]);
}

function settingSql(setting: Setting, set: boolean, subject?: Subject): string {
  const privilege = (what: string, role: string): string =>
    set ? `GRANT ${what} TO ${roleName(role)}` : `REVOKE ${what} FROM ${roleName(role)}`;
  switch (setting.kind) {
    case 'grant': {
      const { on } = setting;
      const unseen =
        on === 'system'
          ? 'SYSTEM'
          : `${on.namespace === 'item' ? 'TABLE' : on.namespace.toUpperCase().replace('-', ' ')} ${printName(on.name)}`;
      return privilege(
        `${keyword(setting.privilege)} ON ${subject ? grantTarget(subject) : unseen}`,
        setting.role,
      );
    }
    case 'membership':
      return privilege(roleName(setting.role), setting.member);
    case 'default-privilege': {
      const { creator, within, objectType } = setting;
      const whose = creator === 'PUBLIC' ? 'ALL ROLES' : `ROLE ${roleName(creator)}`;
      const where =
        within.length === 0 ? '' : ` IN ${within.length === 1 ? 'DATABASE' : 'SCHEMA'} ${printName(within)}`;
      return `ALTER DEFAULT PRIVILEGES FOR ${whose}${where} ${privilege(`${keyword(setting.privilege)} ON ${objectType}S`, setting.role)}`;
    }
    case 'column-comment':
      return `COMMENT ON COLUMN ${printName([...(subject?.name ?? setting.on), setting.column])} IS ${set ? quoteString(setting.text) : 'NULL'}`;
    case 'parameter': {
      const owner = setting.role === undefined ? 'SYSTEM' : `ROLE ${roleName(setting.role)}`;
      const name = printName([setting.parameter]);
      const values =
        setting.parameter === 'search_path'
          ? setting.value.split(',').map((part) => part.trim())
          : [setting.value];
      return set
        ? `ALTER ${owner} SET ${name} TO ${values.map(quoteString).join(', ')}`
        : `ALTER ${owner} RESET ${name}`;
    }
  }
}

/** A privilege is a keyword, which cannot be quoted, so nothing else may pass for one. */
function keyword(privilege: string): string {
  if (/^[A-Z]+$/.test(privilege)) return privilege;
  throw new ProjectError([
    `${JSON.stringify(privilege)} is not a privilege. Name one, such as SELECT or USAGE.`,
  ]);
}
