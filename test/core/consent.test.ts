import { execFileSync } from 'node:child_process';
import { consentFlags, formatName, isAllowed, splitConsent } from '../../core';

const dropping = (...name: string[]) => ({ type: 'drops-data' as const, object: formatName(name) });

test.each([
  ['drops-data:db.public.orders', true],
  ['drops-data:db.public.*', true],
  ['drops-data:*', true],
  ['drops-data:db.public.order?', true],
  ['drops-data:orders', false],
  ['drops-data:db.public.order', false],
  ['drops-data:db_public_orders', false],
  ['drops-source:db.public.orders', false],
])('%s covers dropping db.public.orders: %s', (consent, covers) => {
  expect(isAllowed([consent], dropping('db', 'public', 'orders'))).toBe(covers);
});

test('a star inside quotes is part of a name', () => {
  expect(isAllowed(['drops-data:db.public."A*"'], dropping('db', 'public', 'A*'))).toBe(true);
  expect(isAllowed(['drops-data:db.public."A*"'], dropping('db', 'public', 'Ab'))).toBe(false);
});

test('the flags of a refusal survive the shell and the environment, whatever the name', () => {
  const hazard = dropping('db', 'a b,c', 'it\'s "$(x)"\n[1]');
  const [, consent] = execFileSync('sh', ['-c', `printf '%s\\0' ${consentFlags([hazard])}`], {
    encoding: 'utf8',
  }).split('\0');
  expect(isAllowed([consent], hazard)).toBe(true);
  expect(splitConsent(`${consent}, drops-source:*`)).toEqual([consent, 'drops-source:*']);
});

test('a misspelt hazard is an error with a suggestion', () => {
  expect(() => isAllowed(['drop-data:*'], dropping('x'))).toThrow("Did you mean 'drops-data'?");
});
