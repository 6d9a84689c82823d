import { asWritten, canonicalQuery, numberedQuery, renameConflict, withLocalNames } from '../../../core/sql';

const send = (query: string, columnNames: string[] = []) =>
  withLocalNames({ query, columnNames }, ['orders', 'revenue']);
const short = (text: string) => text.replaceAll('__hw_local', '~');

test.each([
  [
    'with orders as (select * from d.s.orders) /* kept */ select orders.id, orders.* from orders',
    'with orders~ as (select * from d.s.orders) /* kept */ select orders~.id, orders~.* from orders~',
    [],
  ],
  [
    'with orders as (select orders.id from d.s.orders) select o.id from orders o, (table orders) t',
    'with orders~ as (select orders.id from d.s.orders) select o.id from orders~ o, (table orders~) t',
    [],
  ],
  ['select orders.id from d.s.orders as "orders"', 'select orders~.id from d.s.orders as orders~', []],
  [
    'with mutually recursive orders (n int) as (select 1 union select n from orders) select n from orders',
    'with mutually recursive orders~ (n int) as (select 1 union select n from orders~) select n from orders~',
    [],
  ],
  [
    'select day, sum(total) revenue from d.s.orders group by day',
    'select day, sum(total) revenue~ from d.s.orders group by day',
    ['day', 'revenue'],
  ],
  [
    'with a as (select id, count(*) as orders from d.s.orders group by 1), final as (select a.* from a where orders > 1) select * from final',
    'with a as (select id, count(*) as orders~ from d.s.orders group by 1), final as (select a.* from a where orders~ > 1) select * from final',
    ['id', 'orders'],
  ],
  ['select 1 as revenue union select 2', 'select 1 as revenue~ union select 2', ['revenue']],
  [
    'select x.revenue + 1 as n from (select *, 1 as revenue from d.s.t) x',
    'select x.revenue~ + 1 as n from (select *, 1 as revenue~ from d.s.t) x',
    [],
  ],
])('local names are changed, and changed back: %s', (query, expected, columnNames) => {
  const sent = send(query);
  expect({ ...sent, query: short(sent.query) }).toEqual({ query: expected, columnNames });
  for (const name of ['orders', 'revenue'])
    expect(renameConflict(sent.query, ['d', 's', name], 'other')).toBeUndefined();
  expect(canonicalQuery(sent.query)).toBe(canonicalQuery(query));
  expect(asWritten(sent)).toEqual({ query: query.replace('"orders"', 'orders'), columnNames: [] });
  expect(send(sent.query, [...sent.columnNames])).toEqual(sent);
});

test.each([
  ['an input may have the column', 'select coalesce(revenue, 0) as revenue from d.s.t'],
  ['the other columns are unknown', 'select *, 1 as revenue from d.s.t'],
  ['a column has no name in the text', 'select count(*), 1 as revenue from d.s.t'],
  [
    'USING reorders the columns',
    'select * from (select 1 as revenue, 2 as k) a join (select 2 as k) b using (k)',
  ],
  ['a function in FROM has columns too', 'select * from generate_series(1, 2), (select 1 as revenue) a'],
  ['the whole row is a column', 'with orders as (select 1 as n) select orders from orders'],
  ['a row puts the name into the data', 'select to_jsonb(t) as j from (select 1 as revenue) t'],
  ['so does a star in a call', 'select to_jsonb(t.*) as j from (select 1 as revenue) t'],
  ['a natural join matches by name', 'select k from (select 1 as revenue) a natural join d.s.t'],
  ['the alias of a function names its column', 'select * from generate_series(1, 2) as orders'],
  ['the new name is taken', 'with orders as (select 1 as orders__hw_local) select * from orders'],
])('a name stays where %s', (_, query) => {
  expect(send(query)).toEqual({ query, columnNames: [] });
});

test('a declared column list stays as it is', () => {
  const sent = send('select *, 1 as revenue from d.s.t', ['a', 'b']);
  expect([short(sent.query), sent.columnNames]).toEqual(['select *, 1 as revenue~ from d.s.t', ['a', 'b']]);
});

test.each([
  ['with a as (select 1 as n) select a.n from a', 'with b as (select 1 as n) select b.n from b', true],
  ['select x.n from d.s.t x', 'select y.n from d.s.t y', true],
  ['select a.n from d.s.t a, d.s.u b', 'select a.n from d.s.t b, d.s.u a', false],
  ['with a as (select 1), b as (select 2) table a', 'with b as (select 1), a as (select 2) table a', false],
  ['select x from d.s.t x', 'select y from d.s.t y', false],
  ['select * from generate_series(1, 2) x', 'select * from generate_series(1, 2) y', false],
  ['select 1 as a from d.s.t a', 'select 1 as b from d.s.t b', false],
])('%s, and %s, are the same up to local names: %s', (one, other, same) => {
  expect(numberedQuery(one) === numberedQuery(other)).toBe(same);
});
