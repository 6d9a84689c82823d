/** What dbt gives to every template, as far as that needs neither the project nor the database. */
export { PURE_CONTEXT } from './context';
export { compileSql, renderYamlValue } from './dialects';
export { builtinDefinitions } from './macros/definitions';
export { isUnsupportedMacro } from './macros/unsupported';
export { dateTimeOf } from './modules/datetime';
export { fromJson } from './serializers';
