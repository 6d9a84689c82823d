import { isIP } from 'node:net';
import type { CreateNetworkPolicy, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import type { NetworkPolicyEntry } from '../catalog/entries';
import { findOption, optionList, optionText } from '../catalog/options';
import { limit, requireFeature } from '../catalog/parameters';
import { requirePrivilege } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { nextId, nextOid, ownership, requireUnreserved } from './allocate';
import type { Draft } from './context';

type Rules = NetworkPolicyEntry['rules'];

export function createNetworkPolicy(
  { catalog, scope }: Draft,
  { name: [name = ''], options }: CreateNetworkPolicy,
): void {
  const rules = rulesOf(catalog, options);
  requirePrivilege(catalog, scope.roleId, 'system', 'CREATENETWORKPOLICY');
  requireUnreserved('network policy', name);
  if (catalog.named('network-policy', name)) fail(`network policy '${name}' already exists`);
  addNetworkPolicy(catalog, scope.roleId, name, rules);
}

export function addNetworkPolicy(
  catalog: Catalog,
  owner: string,
  name: string,
  rules: Rules,
): NetworkPolicyEntry {
  const kind = 'network-policy';
  const policy = {
    kind,
    id: nextId(catalog, kind),
    oid: nextOid(catalog),
    name,
    rules,
    ...ownership(catalog, owner, kind),
  } as const;
  catalog.put(policy);
  return policy;
}

export function rulesOf(catalog: Catalog, options: readonly Option[]): Rules {
  requireFeature(catalog, 'enable_network_policies');
  if (!findOption(options, 'RULES')) fail('RULES must be specified when creating network policies.');
  const rules = optionList(options, 'RULES').flatMap((rule) => {
    if (rule.type !== 'definition') return [];
    const field = (name: string): string =>
      optionText(rule.options, name)?.toLowerCase() ??
      fail('Direction, Address, and Action must specified when creating a rule');
    const [direction, action, address] = [field('DIRECTION'), field('ACTION'), field('ADDRESS')];
    if (direction !== 'ingress') fail('Ingress is the only valid option');
    if (action !== 'allow') fail('Allow is the only valid option');
    if (!isCidr(address)) fail('Value must be valid IPV4 or IPV6 CIDR');
    return [{ name: rule.name, direction, action, address }];
  });
  if (rules.length > limit(catalog, 'max_rules_per_network_policy'))
    fail('RULES count exceeds max_rules_per_network_policy.');
  return rules;
}

function isCidr(address: string): boolean {
  const [, ip = '', bits] = /^(.*)\/(\d+)$/.exec(address) ?? [];
  return isIP(ip) !== 0 && Number(bits) <= (isIP(ip) === 4 ? 32 : 128);
}
