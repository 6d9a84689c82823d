import { UnsupportedError, callValue, defineFunction, equals, fail, namespaceOf, toText } from '../jinja';
import type { HostFunction, Value } from '../jinja';
import { isMistake } from '../problems';

const raise = defineFunction('raise_compiler_error', ['msg', 'node?'], (message) =>
  fail(toText(message).trim()),
);

/** Each of these takes what it complains of, in place of a message. */
const COMPLAINTS = `column_type_missing missing_config missing_materialization missing_relation raise_ambiguous_alias
  raise_ambiguous_catalog_match raise_cache_inconsistent raise_contract_error raise_dataclass_not_dict raise_dep_not_found
  raise_duplicate_patch_name raise_duplicate_resource_name raise_invalid_property_yml_version relation_wrong_type`;

const complaint =
  (name: string): HostFunction =>
  (args, kwargs) =>
    fail(
      `${name.replace(/^raise_/, '').replaceAll('_', ' ')}: ${[...args, ...kwargs.values()].map(toText).join(', ')}`,
    );

export function createExceptions(warn: (message: string) => void): Value {
  const members = {
    ...Object.fromEntries(COMPLAINTS.split(/\s+/).map((name) => [name, complaint(name)])),
    raise_compiler_error: raise,
    raise_database_error: raise,
    raise_dependency_error: raise,
    raise_fail_fast_error: raise,
    raise_not_implemented: raise,
    warn: defineFunction('warn', ['msg', 'node?'], (message) => {
      warn(toText(message).trim());
      return '';
    }),
  };
  return namespaceOf('exceptions', members, { unsupported: 'warn_snapshot_timestamp_data_types' });
}

/** `try_or_compiler_error(message, function, …)` */
export const tryOrFail: HostFunction = ([message = '', callee = null, ...args], kwargs) => {
  try {
    return callValue(callee, args, kwargs);
  } catch (error) {
    if (!isMistake(error) || error instanceof UnsupportedError) throw error;
    return fail(toText(message));
  }
};

/** `validation.any(…)` gives a validator for `config.get`. */
export const VALIDATION: Value = new Map<Value, Value>().set('any', (allowed) =>
  defineFunction('validator', ['value'], (value) =>
    allowed.some((candidate) => equals(candidate, value))
      ? null
      : fail(`'${toText(value)}' is not one of ${allowed.map(toText).join(', ')}`),
  ),
);
