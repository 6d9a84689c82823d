import type { Option, OptionValue, Tunnel } from '../ast/parts';
import type { Phrase } from '../ast/phrase';
import { tokenize } from '../lexer';
import { parseExpression, parseQuery } from '../query/parsed';
import { quoteString } from '../quote';
import { dotted, ident, item, join, oneLine, optionalTuple, words } from './phrases';
import type { Style } from './terms';

export interface PrintOptions {
  readonly style?: Style;
  /** Prints sensitive values, for sending. */
  readonly reveal?: boolean;
  /** Hides the literals of queries and expressions, as the catalog's `redacted_create_sql` does. */
  readonly redact?: boolean;
}

export function isReadable({ style = 'readable' }: PrintOptions): boolean {
  return style === 'readable';
}

/** A trailing comment would swallow whatever is printed next. */
function asWritten(sql: string): string {
  return sql.includes('--') ? sql.slice(0, tokenize(sql).at(-1)?.end) : sql;
}

export function queryPhrase(sql: string, how: PrintOptions): Phrase {
  return isReadable(how) && !how.redact ? asWritten(sql) : parseQuery(sql).phrase;
}

export function expressionPhrase(sql: string, how: PrintOptions): Phrase {
  return isReadable(how) && !how.redact ? asWritten(sql) : parseExpression(sql).phrase;
}

export function optionPhrase({ name, on, value, unknown }: Option, how: PrintOptions): Phrase {
  const subject = on && [item(on.item), on.column === undefined ? '' : ['.', ident(on.column)]];
  // Without the sign, a name or an expression could be read as more of the option's own name.
  const sign =
    !isReadable(how) ||
    unknown === true ||
    value?.type === 'scaling' ||
    value?.type === 'expression' ||
    (value?.type === 'name' && name !== 'ASSERT NOT NULL');
  return oneLine(words(name, subject, value && words(sign && '=', valuePhrase(value, how))));
}

export function optionList(options: readonly Option[], how: PrintOptions, title = ''): Phrase | undefined {
  return optionalTuple(
    options.map((option) => optionPhrase(option, how)),
    title,
  );
}

export function valuePhrase(value: OptionValue, how: PrintOptions): Phrase {
  switch (value.type) {
    case 'item':
      return item(value);
    case 'string':
      return quoteString(value.value);
    case 'sensitive':
      return quoteString(how.reveal ? value.value.reveal() : String(value.value));
    case 'number':
    case 'boolean':
      return String(value.value);
    case 'name':
      return dotted(value.parts);
    case 'secret':
      return words('SECRET', item(value.secret));
    case 'list':
      return [
        '(',
        join(
          value.values.map((element) => valuePhrase(element, how)),
          ', ',
        ),
        ')',
      ];
    case 'map': {
      const entries = value.entries.map(([key, entry]) =>
        words(quoteString(key), '=>', valuePhrase(entry, how)),
      );
      return ['MAP[', join(entries, ', '), ']'];
    }
    case 'data-type':
      return value;
    case 'for':
      return `FOR ${quoteString(value.duration)}`;
    case 'refresh':
      return refresh(value, how);
    case 'schedule': {
      const estimate = value.hydrationTimeEstimate;
      if (value.on === 'manual') return 'MANUAL';
      return words(
        'ON REFRESH',
        estimate !== undefined && `(HYDRATION TIME ESTIMATE = ${quoteString(estimate)})`,
      );
    }
    case 'scaling': {
      const policies = value.policies.map(({ name, value }) => words(name, value && valuePhrase(value, how)));
      return ['(', join(policies, ', '), ')'];
    }
    case 'broker':
      return broker(value, how);
    case 'definition':
      return words(value.name !== '' && ident(value.name), optionList(value.options, how));
    case 'expression':
      return expressionPhrase(value.sql, how);
  }
}

function refresh(value: Extract<OptionValue, { type: 'refresh' }>, how: PrintOptions): Phrase {
  switch (value.on) {
    case 'commit':
      return 'ON COMMIT';
    case 'creation':
      return 'AT CREATION';
    case 'time':
      return words('AT', expressionPhrase(value.at, how));
    case 'interval':
      return words(
        `EVERY ${quoteString(value.every)}`,
        value.alignedTo !== undefined && words('ALIGNED TO', expressionPhrase(value.alignedTo, how)),
      );
  }
}

function broker(
  { address, matching, tunnel }: Extract<OptionValue, { type: 'broker' }>,
  how: PrintOptions,
): Phrase {
  if (address === undefined) return tunnel ? tunnelTarget(tunnel, { ...how, style: 'readable' }) : '';
  // The server prints no space before an SSH tunnel.
  const gap = tunnel?.through === 'SSH TUNNEL' && !isReadable(how) ? '' : ' ';
  return [
    words(matching === true && 'MATCHING', quoteString(address)),
    tunnel ? [`${gap}USING ${tunnel.through} `, tunnelTarget(tunnel, how)] : '',
  ];
}

function tunnelTarget({ connection, options }: Tunnel, how: PrintOptions): Phrase {
  return words(item(connection), optionList(options, how));
}
