import { isOuterKind } from '../sql';
import { formatName, itemKey, type Name } from './name';
import type { Address, CatalogObject, Kind, Namespace, Resource, Setting } from './resources';

const SETTING_KINDS: ReadonlySet<string> = new Set<Setting['kind']>([
  'grant',
  'membership',
  'default-privilege',
  'column-comment',
  'parameter',
]);

export function isSetting(resource: { readonly kind: string }): resource is Setting {
  return SETTING_KINDS.has(resource.kind);
}

export function isObject(resource: Resource): resource is CatalogObject {
  return !isSetting(resource);
}

export function namespaceOf(kind: Kind | 'unreadable'): Namespace {
  return isOuterKind(kind) ? kind : 'item';
}

export function addressOf(object: { readonly kind: Kind | 'unreadable'; readonly name: Name }): Address {
  return { namespace: namespaceOf(object.kind), name: object.name };
}

export function item(name: Name): Address {
  return { namespace: 'item', name };
}

/** A map key. Like the server, it has one name for all items of a schema. */
export function addressKey({ namespace, name }: Address): string {
  return namespace === 'item' ? itemKey(name) : `${namespace} ${formatName(name)}`;
}

export function keyOf(object: { readonly kind: Kind | 'unreadable'; readonly name: Name }): string {
  return addressKey(addressOf(object));
}

/** A setting's identity: what it is about, without a value that can change in place. */
export function settingKey(setting: Setting): string {
  return JSON.stringify([setting.kind, ...identityOf(setting)]);
}

function identityOf(setting: Setting): unknown[] {
  switch (setting.kind) {
    case 'grant':
      return [setting.on === 'system' ? 'system' : addressKey(setting.on), setting.role, setting.privilege];
    case 'membership':
      return [setting.role, setting.member];
    case 'default-privilege':
      return [setting.creator, setting.within, setting.objectType, setting.role, setting.privilege];
    case 'column-comment':
      return [setting.on, setting.column];
    case 'parameter':
      return [setting.role, setting.parameter.toLowerCase()];
  }
}

/** The object that a setting is attached to, and goes with when that is replaced. */
export function subjectOf(setting: Setting): Address | undefined {
  if (setting.kind === 'column-comment') return item(setting.on);
  return setting.kind === 'grant' && setting.on !== 'system' ? setting.on : undefined;
}

export function attachTo(setting: Setting, name: Name): Setting {
  if (setting.kind === 'column-comment') return { ...setting, on: name };
  return setting.kind === 'grant' && setting.on !== 'system'
    ? { ...setting, on: { ...setting.on, name } }
    : setting;
}
