import { defineFunction, fail, namespaceOf, toText } from '../jinja';
import type { Value } from '../jinja';

const raise = defineFunction('raise_compiler_error', ['msg', 'node?'], (message) =>
  fail(toText(message).trim()),
);

export function createExceptions(warn: (message: string) => void): Value {
  return namespaceOf('exceptions', {
    raise_compiler_error: raise,
    raise_database_error: raise,
    raise_dependency_error: raise,
    raise_fail_fast_error: raise,
    raise_not_implemented: raise,
    warn: defineFunction('warn', ['msg', 'node?'], (message) => {
      warn(toText(message).trim());
      return '';
    }),
  });
}
