export type * from './ast/access';
export type * from './ast/alter';
export type * from './ast/create';
export type * from './ast/parts';
export * from './ast/phrase';
export type * from './ast/session';
export type * from './ast/show';
export * from './ast/statement';
export { builtinTypeName, canonicalDataType } from './builtins';
export { itemNames, mapItemNames, unknownOptionNames } from './item-names';
export * from './kinds';
export { type Span, splitStatements, type Token, tokenize } from './lexer';
export type { ParseOptions } from './parse/cursor';
export { parseDataType } from './parse/data-type';
export { kindKeyword } from './parse/kinds';
export { parseName } from './parse/names';
export { parseStatement, parseStatements } from './parse/statement';
export { printDecoding, printElements } from './print/clauses';
export type { PrintOptions } from './print/options';
export { type Rewrite, termsOf } from './print/render';
export { printOption, printRoleAttribute, printStatement } from './print/statement';
export { printDataType, printName, type Style } from './print/terms';
export { canonicalExpression, canonicalQuery, numberedQuery } from './query/canonical';
export { layoutQuery } from './query/layout';
export { asWritten, withLocalNames, withoutImplied } from './query/local-names';
export { guessOutputNames } from './query/outputs';
export { parseQuery } from './query/parsed';
export { NILADIC, postgresExpression, type PostgresNames, postgresQuery } from './query/postgres';
export {
  type Dependencies,
  expressionDependencies,
  expressionReferences,
  mentionedIdentifiers,
  queryDependencies,
  queryReferences,
  selectsStar,
} from './query/references';
export {
  renameConflict,
  RenameError,
  renameInQuery,
  renameSchemaInExpression,
  renameSchemaInQuery,
} from './query/rename';
export { type Retarget, retargetExpression, retargetQuery } from './query/retarget';
export { isCte } from './query/scope';
export {
  type Resolver,
  rewriteExpression,
  rewriteQuery,
  storedExpression,
  storedQuery,
} from './query/stored';
export { quoteIdentifier, quoteName, quoteString } from './quote';
export { redactSql } from './redact';
export { Sensitive } from './sensitive';
export { SqlSyntaxError } from './syntax-error';
