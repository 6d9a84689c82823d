import type { CreateStatement, CreateType } from '../ast/create';
import type { Option } from '../ast/parts';
import type { Phrase, Term } from '../ast/phrase';
import { head, inCluster } from './head';
import { sinkPhrase, sourcePhrase, webhookPhrase } from './ingestion';
import { optionList, optionPhrase, type PrintOptions, valuePhrase } from './options';
import { hang, ident, item, oneLine, stack, tuple, words } from './phrases';
import {
  indexPhrase,
  materializedViewPhrase,
  subsourcePhrase,
  tableFromSourcePhrase,
  tablePhrase,
  viewPhrase,
} from './relations';
import { render } from './render';
import type { Style } from './terms';

const REDACTED = "'<REDACTED>'";

export function printStatement(statement: CreateStatement, how: PrintOptions = {}): string {
  return render(statementPhrase(statement, how), how.style ?? 'readable', how.redact ? redact : undefined);
}

export function printOption(option: Option, how: Style | PrintOptions = {}): string {
  const options = typeof how === 'string' ? { style: how } : how;
  return render(optionPhrase(option, options), options.style ?? 'readable');
}

/** `LOGIN`, `NOLOGIN` or `PASSWORD '…'`: a role's options have a syntax of their own. */
export function printRoleAttribute({ name, value }: Option, how: PrintOptions = {}): string {
  if (name !== 'PASSWORD') return value?.type === 'boolean' && !value.value ? `NO${name}` : name;
  if (!value) return 'PASSWORD NULL';
  return `PASSWORD ${how.redact ? REDACTED : render(valuePhrase(value, how), 'readable')}`;
}

function redact(term: Term): Phrase | undefined {
  if (term.type !== 'literal' || ['true', 'false', 'NULL'].includes(term.sql)) return undefined;
  return term.sql.startsWith('INTERVAL') ? `INTERVAL ${REDACTED}` : REDACTED;
}

function statementPhrase(statement: CreateStatement, how: PrintOptions): Phrase {
  switch (statement.type) {
    case 'create-database':
      return head('DATABASE', statement);
    case 'create-schema':
      return head('SCHEMA', statement);
    case 'create-cluster':
      return stack(
        head('CLUSTER', statement),
        optionList(statement.options, how),
        optionList(statement.features ?? [], how, 'FEATURES '),
      );
    case 'create-replica':
      return stack(head('CLUSTER REPLICA', statement), optionList(statement.options, how));
    case 'create-network-policy':
      return stack(head('NETWORK POLICY', statement), optionList(statement.options, how));
    case 'create-role':
      return words(
        head('ROLE', statement),
        ...statement.options.map((option) => printRoleAttribute(option, how)),
      );
    case 'create-secret':
      return words(
        head('SECRET', statement),
        'AS',
        how.redact ? REDACTED : valuePhrase(statement.value, how),
      );
    case 'create-connection':
      return stack(
        head('CONNECTION', statement),
        hang(
          `TO ${statement.connectionType}`,
          tuple(statement.options.map((option) => optionPhrase(option, how))),
        ),
        optionList(statement.withOptions, how, 'WITH '),
      );
    case 'create-type':
      return oneLine(words(head('TYPE', statement), 'AS', typeDefinition(statement, how)));
    case 'create-source':
      return sourcePhrase(statement, how);
    case 'create-subsource':
      return subsourcePhrase(statement, how);
    case 'create-table-from-source':
      return tableFromSourcePhrase(statement, how);
    case 'create-webhook':
      return webhookPhrase(statement, how);
    case 'create-table':
      return tablePhrase(statement, how);
    case 'create-view':
      return viewPhrase(statement, how);
    case 'create-materialized-view':
      return materializedViewPhrase(statement, how);
    case 'create-index':
      return indexPhrase(statement, how);
    case 'create-sink':
      return sinkPhrase(statement, how);
    case 'create-metric-sink':
      return stack(
        head('METRIC SINK', statement),
        inCluster(statement.cluster),
        hang('FROM', item(statement.from)),
        optionList(statement.withOptions, how, 'WITH '),
      );
  }
}

function typeDefinition({ category, options, fields }: CreateType, how: PrintOptions): Phrase {
  if (category !== 'row') return words(category.toUpperCase(), optionList(options, how));
  return tuple(fields.map(({ name, dataType }) => words(ident(name), { type: 'data-type', dataType })));
}
