import fc from 'fast-check';
import {
  canonicalQuery,
  parseStatement,
  parseStatements,
  printStatement,
  rewriteQuery,
  SqlSyntaxError,
  tokenize,
} from '../../../core/sql';
import { officialParserError, officialSpelling } from '../../support/official-parser';
import { FULL, SEED } from '../../support/tools';
import { CORPUS, CREATES, QUERIES } from './corpus';

function ourError(sql) {
  try {
    parseStatements(sql);
    return undefined;
  } catch (error) {
    expect(error).toBeInstanceOf(SqlSyntaxError);
    expect(error.offset).toBeLessThanOrEqual(sql.length);
    return error.message;
  }
}

const tokenized = CORPUS.map((sql) => tokenize(sql).map(({ start, end }) => sql.slice(start, end)));

/** A statement of the corpus with a token or two dropped, added or replaced. */
const mutant = fc
  .tuple(
    fc.constantFrom(...tokenized),
    fc.nat(),
    fc.nat(2),
    fc.array(fc.constantFrom(...tokenized.flat()), { maxLength: 1 }),
  )
  .map(([tokens, at, dropped, added]) => tokens.toSpliced(at % tokens.length, dropped, ...added).join(' '));

describe("against Materialize's own parser", () => {
  test('both accept the corpus', () => {
    expect(CORPUS.filter((sql) => ourError(sql) ?? officialParserError(sql))).toEqual([]);
  });

  test.each(['readable', 'stored', 'pretty'])('it accepts what we print in the %s style', (style) => {
    const printed = CREATES.map((sql) => printStatement(parseStatement(sql), { style }));
    expect(printed.filter(officialParserError)).toEqual([]);
  });

  test('we accept no mutant that it refuses', () => {
    const mutants = fc.sample(mutant, { seed: SEED, numRuns: FULL ? 200_000 : 6000, unbiased: true });
    const accepted = mutants.filter((sql) => ourError(sql) === undefined);
    expect(accepted.length).toBeGreaterThan(mutants.length / 20);
    expect(accepted.length).toBeLessThan(mutants.length / 2);
    expect(accepted.filter(officialParserError)).toEqual([]);
  });

  test.each([
    'CREATE SOURCE s FROM POSTGRES CONNECTION pg FOR TABLES ()',
    'CREATE SOURCE s FROM POSTGRES CONNECTION pg FOR NO TABLES',
    'CREATE SOURCE s FROM POSTGRES CONNECTION pg (IGNORE COLUMNS (a.b))',
    "CREATE TABLE t FROM SOURCE s (REFERENCE 'public.t')",
    'CREATE TABLE t (a, b int) FROM SOURCE s',
    'CREATE TEMP TABLE t FROM SOURCE s',
    'CREATE OR REPLACE TABLE t (a int)',
    'CREATE VIEW v AS SELECT a, FROM t',
    'CREATE VIEW v AS WITH RECURSIVE a AS (SELECT 1) TABLE a',
    'CREATE VIEW ".." AS SELECT 1',
    'GRANT SELECT ON VIEW v TO a',
    'DROP TABLE t CASCADE RESTRICT',
    'DROP ROLE a CASCADE',
    'SELECT * FROM a JOIN b',
    'SELECT 1 LIMIT 1 LIMIT 2',
    "SELECT 'open",
    "SELECT E'\\x41'",
    `SELECT ${'é'.repeat(128)}`,
    'LOCK t',
  ])('we refuse %s in its words', (sql) => {
    expect(ourError(sql)).toBe(officialParserError(sql) ?? 'a refusal');
  });

  test.each(QUERIES)('we normalize as it does: %s', (query) => {
    const official = officialSpelling(query);
    expect(canonicalQuery(official)).toBe(canonicalQuery(query));
    // It quotes less, and outside the catalog it writes these two with keywords.
    const plain = (sql) => sql.replaceAll('"', '').replace(/('year') FROM|('a') IN/g, '$1$2,');
    expect(plain(rewriteQuery(query, () => undefined))).toBe(plain(official));
  });
});

describe('hostile input', () => {
  test('scraps of SQL give an error with a position, never a crash', () => {
    const scraps = fc.constantFrom(...tokenized.flat(), ...'\'"$\\;([é\0😀\n', '/*', '*/', '--', "E'", '1e+');
    const texts = fc.sample(fc.array(scraps, { maxLength: 8 }), {
      seed: SEED,
      numRuns: FULL ? 50_000 : 1500,
    });
    const refused = texts.flatMap((parts) => [parts.join(''), `SELECT ${parts.join(' ')}`]).filter(ourError);
    expect(refused.length).toBeGreaterThan(texts.length);
  });

  test.each([
    ['parentheses', `SELECT ${'('.repeat(20_000)}`],
    ['prefixes', `SELECT ${'NOT '.repeat(20_000)} true`],
    ['arrays', `SELECT ARRAY${'['.repeat(20_000)}`],
    ['subqueries', 'SELECT * FROM ('.repeat(20_000)],
    ['joins', `SELECT * FROM ${'('.repeat(20_000)}`],
    ['types', `SELECT a::int${' list'.repeat(20_000)}`],
    ['options', `CREATE CLUSTER c (SIZE ${'('.repeat(20_000)}`],
    ['statements', 'PREPARE p AS '.repeat(20_000)],
  ])('nested %s meet the limit', (_, sql) => {
    expect(ourError(sql)).toBe('statement exceeds nested expression limit of 128');
  });

  test('backtracking does not multiply', () => {
    let from = 't';
    for (let depth = 0; depth < 30; depth++) from = `((SELECT * FROM ${from}) a CROSS JOIN b)`;
    expect(ourError(`SELECT * FROM ${from}`)).toBeUndefined();
  });

  test('a long chain does not overflow the stack', () => {
    const chain = Array(10_000).fill('SELECT 1').join(' UNION ');
    expect(canonicalQuery(chain)).toBe(chain);
    expect(canonicalQuery(`SELECT ${Array(10_000).fill('a').join(' OR ')}`)).toMatch(/OR "a"\)$/);
  });
});
