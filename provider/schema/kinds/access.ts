import { Sensitive } from '../../../core/sql';
import { resource } from '../define';
import {
  block,
  choice,
  computed,
  flag,
  identifier,
  inferred,
  integer,
  repeated,
  sensitive,
  text,
  unreadable,
  withDefault,
  writeOnly,
} from '../fields';
import { COMMENTED, ITEM, item, itemAttributes, object, objectAttributes, qualifiedSqlName } from '../names';
import { atLeastOne, atMostOne, needs, together } from '../rules';
import { given } from '../values';

const hidden = (value: string | undefined): Sensitive | undefined =>
  given(value, (known) => new Sensitive(known));

export const secret = resource({
  type: 'secret',
  kind: 'secret',
  summary:
    'A secret. The server never shows its value, so that is sent at creation and when it changes here.',
  attributes: {
    ...ITEM,
    value: unreadable(sensitive(text('The value. Terraform keeps it in the state.'))).optional(),
    value_wo: writeOnly(
      text('The value, kept out of plans and state. Needs Terraform or OpenTofu 1.11.'),
    ).optional(),
    value_wo_version: unreadable(integer('Change it to send `value_wo` again.')).optional(),
  },
  // `value_wo` may be null beside its version, since it is needed only when it is sent.
  rules: [
    atLeastOne('value', 'value_wo', 'value_wo_version'),
    atMostOne('value', 'value_wo_version'),
    needs('value_wo', 'value_wo_version'),
  ],
  toModel: (attributes) => ({
    kind: 'secret',
    ...item(attributes),
    value: hidden(attributes.value_wo ?? attributes.value),
  }),
  fromModel: itemAttributes,
});

export const role = resource({
  type: 'role',
  kind: 'role',
  summary: 'A role.',
  attributes: {
    name: identifier('The name.'),
    qualified_sql_name: qualifiedSqlName,
    ...COMMENTED,
    inherit: computed(flag('Always true: a role has the privileges of the roles that it is a member of.')),
    login: inferred(flag('Whether it may log in, on a self-managed server.')),
    superuser: inferred(flag('Whether it passes every privilege check, on a self-managed server.')),
    password: unreadable(sensitive(text('Its password. Terraform keeps it in the state.'))).optional(),
    password_wo: writeOnly(text('Its password, kept out of plans and state.')).optional(),
    password_wo_version: unreadable(integer('Change it to send `password_wo` again.')).optional(),
    create_if_not_exists: unreadable(
      withDefault(flag('Has no effect: a role that exists is always adopted.'), false),
    ),
  },
  rules: [atMostOne('password', 'password_wo'), together('password_wo', 'password_wo_version')],
  toModel: (attributes) => ({
    kind: 'role',
    ...object([attributes.name], attributes),
    login: attributes.login,
    superuser: attributes.superuser,
    password: hidden(attributes.password_wo ?? attributes.password),
  }),
  fromModel: (live) => ({
    ...objectAttributes(live),
    inherit: true,
    login: live.login,
    superuser: live.superuser,
  }),
});

export const roleParameter = resource({
  type: 'role_parameter',
  kind: 'parameter',
  accepts: (parameter) => parameter.role !== undefined,
  summary: "A role's default for a session variable.",
  attributes: {
    role_name: identifier('The role.'),
    variable_name: identifier('The variable, such as `cluster`.'),
    variable_value: text('Its value in new sessions.'),
  },
  toModel: ({ role_name, variable_name, variable_value }) => ({
    kind: 'parameter',
    role: role_name,
    parameter: variable_name,
    value: variable_value,
  }),
  fromModel: (live) => ({ role_name: live.role, variable_name: live.parameter, variable_value: live.value }),
});

export const systemParameter = resource({
  type: 'system_parameter',
  kind: 'parameter',
  accepts: (parameter) => parameter.role === undefined,
  summary: 'A system parameter, as set by `ALTER SYSTEM`.',
  attributes: { name: identifier('The parameter.'), value: text('Its value.') },
  toModel: ({ name, value }) => ({ kind: 'parameter', parameter: name, value }),
  fromModel: ({ parameter, value }) => ({ name: parameter, value }),
});

const rule = block('Addresses that may connect.', {
  name: identifier('The name of the rule.'),
  action: choice(['allow'], 'What to do with them.'),
  direction: choice(['ingress'], 'Which traffic it covers.'),
  address: text('A CIDR block.'),
});

export const networkPolicy = resource({
  type: 'network_policy',
  kind: 'network-policy',
  summary: 'A network policy: the addresses that clients may connect from.',
  attributes: {
    name: identifier('The name.'),
    ...COMMENTED,
    rule: repeated(rule, { set: true, minItems: 1, maxItems: 25 }),
  },
  toModel: (attributes) => ({
    kind: 'network-policy',
    ...object([attributes.name], attributes),
    rules: attributes.rule,
  }),
  fromModel: (live) => ({ ...objectAttributes(live), rule: [...live.rules] }),
});
