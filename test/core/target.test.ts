import { describeTarget, parseTargetUrl, printStartupOptions } from '../../core';
import { canonicalDuration } from '../../core/sql/duration';

test('a URL is read as libpq reads it, with the defaults of Materialize', () => {
  expect(parseTargetUrl('postgres://mz.example')).toMatchObject({
    port: 6875,
    user: 'materialize',
    database: 'materialize',
  });
  const target = parseTargetUrl(
    'postgresql://me%40corp:p%2Fw@[::1]:7000/db?sslmode=verify-full&options=--cluster%3Da%5C%20b',
  );
  expect(target).toMatchObject({
    host: '::1',
    user: 'me@corp',
    password: 'p/w',
    ssl: { mode: 'verify-full' },
    options: { cluster: 'a b' },
  });
  expect(printStartupOptions(target.options)).toBe('--cluster=a\\ b');
  expect(describeTarget(target)).toBe('postgres://me@corp@[::1]:7000/db');
});

test.each(['mysql://host', 'postgres://me:p#w@host', 'postgres://me:%zz@host', 'host:6875'])(
  '%s is refused without being repeated',
  (url) => {
    expect(() => parseTargetUrl(url)).toThrow(/^The server's URL is malformed/);
  },
);

test('equal intervals have one spelling', () => {
  expect(new Set(['90m', '1h 30min', '01:30:00', '1.5 hours', '5400'].map(canonicalDuration))).toEqual(
    new Set(['5400000ms']),
  );
  expect(canonicalDuration('1 day 00:00:01')).toBe('86401000ms');
  expect(canonicalDuration('1.1h')).toBe(canonicalDuration('66m'));
  expect(canonicalDuration('1 day -01:30:00')).toBe(canonicalDuration('22:30'));
  expect(canonicalDuration('3 fortnights')).toBe('3 fortnights');
});
