import { findPosition } from '../../core/check/position';

/** `^` marks where the caret belongs. */
test.each([
  ["SELECT 'a' AS a, ^a FROM t", 'column "a" does not exist'],
  ['SELECT t.a, ^u.a FROM t, u', 'column "u.a" does not exist'],
  ['SELECT t.a, ^a FROM t, u', 'column reference "a" is ambiguous'],
  [
    'SELECT ^a, count(*) FROM t',
    'column "t.a" must appear in the GROUP BY clause or be used in an aggregate function',
  ],
  ['SELECT /* name */ ^name FROM t', 'column "name" does not exist'],
  ['SELECT ^"Mixed Case" FROM t', 'column "Mixed Case" does not exist'],
  ['SELECT f, ^f(1) FROM t', 'function "f" does not exist'],
  ['SELECT upper(word), ^upper(retyped) FROM t', 'function upper(integer) does not exist'],
  ['SELECT n + 1, t.retyped ^+ 1 FROM t', 'operator does not exist: text + integer'],
  ['SELECT n + 1, m + 1 FROM t', 'operator does not exist: text + integer'],
  ['SELECT ^NOW()', 'cannot materialize call to current_timestamp'],
  ['SELECT 1 FROM ^nowhere', "unknown catalog item 'nowhere'"],
  ['SELECT a FROM t UNION SELECT b FROM t', 'UNION types integer and text cannot be matched'],
])('%s: %s', (marked, message) => {
  expect(findPosition(marked.replace('^', ''), message, ['retyped']) ?? -1).toBe(marked.indexOf('^'));
});
