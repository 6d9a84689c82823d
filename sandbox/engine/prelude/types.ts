// Stored rows depend on these types, so a change to this file is a new format: see folder.ts.

/** What a list or a map can hold and keep its own type. */
export const ELEMENT_TYPES = [
  ...['bool', 'int2', 'int4', 'int8', 'float4', 'float8', 'numeric', 'oid', 'text', 'bytea', 'uuid', 'jsonb'],
  ...['date', 'time', 'timestamp', 'timestamptz', 'interval', 'uint2', 'uint4', 'uint8', 'mz_timestamp'],
];

const UNSIGNED = { uint2: 'int4', uint4: 'int8', uint8: 'numeric(20, 0)' };

export const listType = (element: string): string => `mz."${element} list"`;
export const mapType = (value: string): string => `mz."map[text=>${value}]"`;

function operator(symbol: string, left: string, right: string, implementation: string): string {
  return `CREATE OPERATOR mz.${symbol} (LEFTARG = ${left}, RIGHTARG = ${right}, FUNCTION = mz.${implementation});`;
}

/** A type with its own casts and operators, which a domain cannot have, that is stored and sorted like `base`. */
function distinctType(name: string, base: 'numeric' | 'text'): string {
  const routine = (suffix: string): string => `${name.slice(0, -1)} ${suffix}"`;
  const [input, output, traits] =
    base === 'text'
      ? ['textin', 'textout', 'COLLATABLE = true']
      : ['numeric_in', 'numeric_out', "CATEGORY = 'N'"];
  return `
    CREATE TYPE ${name};
    CREATE FUNCTION ${routine('in')}(cstring, oid, int4) RETURNS ${name} LANGUAGE internal IMMUTABLE STRICT AS '${input}';
    CREATE FUNCTION ${routine('out')}(${name}) RETURNS cstring LANGUAGE internal IMMUTABLE STRICT AS '${output}';
    CREATE TYPE ${name} (INPUT = ${routine('in')}, OUTPUT = ${routine('out')}, LIKE = ${base}, ${traits});
    CREATE CAST (${name} AS ${base}) WITHOUT FUNCTION AS IMPLICIT;`;
}

function unsigned([name, base]: [string, string]): string {
  const largest = 2n ** (8n * BigInt(name.slice(-1))) - 1n;
  const arithmetic = Object.entries({
    '+': 'a + b',
    '-': 'a - b',
    '*': 'a * b',
    '/': 'div(a, b)',
    '%': 'a % b',
  });
  const operators = arithmetic.map(
    ([symbol, expression]) => `
      CREATE FUNCTION mz."${symbol}"(${name}, ${name}) RETURNS ${name} LANGUAGE sql IMMUTABLE
        RETURN (SELECT ${expression} FROM (VALUES ($1::numeric, $2::numeric)) AS operands (a, b));
      ${operator(symbol, name, name, `"${symbol}"`)}`,
  );
  return `CREATE DOMAIN mz.${name} AS ${base} CHECK (VALUE BETWEEN 0 AND ${largest}); ${operators.join('')}`;
}

/** A temporal filter compares `mz_now()` with a time, which counts as its milliseconds since 1970. */
function timeAsTimestamp(time: string): string {
  const comparisons = ['<', '<=', '=', '<>', '>=', '>'].map(
    (symbol) => `
      CREATE FUNCTION mz."${symbol}"(mz_timestamp, ${time}) RETURNS bool LANGUAGE sql IMMUTABLE RETURN $1 ${symbol} $2::mz_timestamp;
      CREATE FUNCTION mz."${symbol}"(${time}, mz_timestamp) RETURNS bool LANGUAGE sql IMMUTABLE RETURN $1::mz_timestamp ${symbol} $2;
      ${operator(symbol, 'mz_timestamp', time, `"${symbol}"`)}
      ${operator(symbol, time, 'mz_timestamp', `"${symbol}"`)}`,
  );
  return `
    CREATE FUNCTION mz.to_mz_timestamp(${time}) RETURNS mz_timestamp LANGUAGE sql IMMUTABLE
      RETURN floor(extract(epoch FROM $1) * 1000)::mz_timestamp;
    CREATE CAST (${time} AS mz_timestamp) WITH FUNCTION mz.to_mz_timestamp(${time});
    ${comparisons.join('')}`;
}

function numberAsTimestamp(number: string): string {
  return `
    CREATE FUNCTION mz.to_mz_timestamp(${number}) RETURNS mz_timestamp LANGUAGE sql IMMUTABLE
      RETURN $1::uint8::text::mz_timestamp;
    CREATE CAST (${number} AS mz_timestamp) WITH FUNCTION mz.to_mz_timestamp(${number}) AS ASSIGNMENT;`;
}

function timestampAsTime(time: string): string {
  return `
    CREATE FUNCTION mz.to_${time}_from(mz_timestamp) RETURNS ${time} LANGUAGE sql IMMUTABLE
      RETURN ${time} 'epoch' + $1::numeric * interval '1 millisecond';
    CREATE CAST (mz_timestamp AS ${time}) WITH FUNCTION mz.to_${time}_from(mz_timestamp);`;
}

/** A map is kept in its text form, `{a=>1,b=>2}`, and is taken apart as JSON whose values are strings. */
const MAP_TEXT = String.raw`
  CREATE FUNCTION mz.map_unquote(text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN $1 LIKE '"%' THEN regexp_replace(substr($1, 2, length($1) - 2), '\\(.)', '\1', 'g')
                WHEN upper($1) <> 'NULL' THEN $1 END;
  CREATE FUNCTION mz.map_quote(text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN $1 IS NULL THEN 'NULL'
                WHEN $1 ~* '^$|^null$|[{},"=>\\\s]' THEN '"' || regexp_replace($1, '(["\\])', '\\\1', 'g') || '"'
                ELSE $1 END;
  CREATE FUNCTION mz.map_entries(map text) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE STRICT AS $$
    DECLARE
      word CONSTANT text := '\s*("(?:[^"\\]|\\.)*"|[^{},"=\s](?:[^{},"=]*[^{},"=\s])?)\s*';
      entry CONSTANT text := word || '=>' || word;
    BEGIN
      IF map !~ ('^\s*\{(' || entry || '(,' || entry || ')*|\s*)\}\s*$') THEN
        RAISE 'invalid input syntax for type map: "%"', map;
      END IF;
      RETURN (SELECT coalesce(jsonb_object_agg(map_unquote(pair[1]), map_unquote(pair[2])), '{}')
              FROM regexp_matches(map, entry, 'g') AS pair);
    END $$;
  CREATE FUNCTION mz.map_text(jsonb) RETURNS text LANGUAGE sql IMMUTABLE STRICT
    RETURN (SELECT '{' || coalesce(string_agg(map_quote(key) || '=>' || map_quote(value), ',' ORDER BY key), '') || '}'
            FROM jsonb_each_text($1));`;

function map(value: string): string {
  const type = mapType(value);
  const fromText = `mz."map of ${value}"`;
  const operators: readonly (readonly [string, string, string, string])[] = [
    ['->', 'text', value, `(map_entries($1) ->> $2)::${value}`],
    ['?', 'text', 'bool', 'map_entries($1) ? $2'],
    ['?&', 'text[]', 'bool', 'map_entries($1) ?& $2'],
    ['?|', 'text[]', 'bool', 'map_entries($1) ?| $2'],
    ['@>', type, 'bool', 'map_entries($1) @> map_entries($2)'],
    ['<@', type, 'bool', 'map_entries($1) <@ map_entries($2)'],
  ];
  const definitions = operators.map(
    ([symbol, right, result, body]) => `
      CREATE FUNCTION mz."${symbol}"(${type}, ${right}) RETURNS ${result} LANGUAGE sql IMMUTABLE RETURN ${body};
      ${operator(symbol, type, right, `"${symbol}"`)}`,
  );
  return `
    ${distinctType(type, 'text')}
    CREATE FUNCTION ${fromText}(text) RETURNS ${type} LANGUAGE plpgsql IMMUTABLE
      AS 'BEGIN RETURN map_text(map_entries($1)); END';
    CREATE CAST (text AS ${type}) WITH FUNCTION ${fromText}(text);
    ${definitions.join('')}`;
}

export const TYPES = `
  CREATE SCHEMA mz;
  CREATE SCHEMA data;
  CREATE TABLE data.cursors (id text PRIMARY KEY, position text NOT NULL);
  CREATE FUNCTION mz.row_hash(anyelement) RETURNS int8 LANGUAGE plpgsql IMMUTABLE
    AS 'BEGIN RETURN hashtextextended($1::text, 0); END';

  CREATE DOMAIN mz.mz_aclitem AS text;
  ${Object.entries(UNSIGNED).map(unsigned).join('')}
  ${distinctType('mz."mz_timestamp"', 'numeric')}
  ${['int4', 'int8', 'numeric'].map(numberAsTimestamp).join('')}
  ${['date', 'timestamp', 'timestamptz'].map(timeAsTimestamp).join('')}
  ${['timestamp', 'timestamptz'].map(timestampAsTime).join('')}
  ${ELEMENT_TYPES.map((element) => `CREATE DOMAIN ${listType(element)} AS "${element}"[];`).join('')}
  ${MAP_TEXT}
  ${ELEMENT_TYPES.map(map).join('')}`;
