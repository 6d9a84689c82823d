import { decode, encode, ExtData } from '@msgpack/msgpack';
import { decodeState, decodeValues, encodeValues } from '../../../provider/plugin/protocol/values';
import { UNKNOWN } from '../../../provider/schema/description';

const block = {
  attributes: { text: { type: 'string' }, numbers: { type: ['list', 'number'] } },
  blocks: { inner: { attributes: { flag: { type: 'bool' } }, blocks: {} } },
};
const received = (wire) => decodeValues(block, { msgpack: encode(wire, { useBigInt64: true }) });

test('a refined unknown is as unknown as a plain one, at any depth', () => {
  const values = received({
    text: new ExtData(12, new Uint8Array([0x80])),
    numbers: null,
    inner: [{ flag: new ExtData(0, new Uint8Array([0])) }],
  });
  expect(values).toEqual({ text: UNKNOWN, numbers: null, inner: [{ flag: UNKNOWN }] });
  expect(decodeValues(block, encodeValues(block, values))).toEqual(values);
});

test('numbers come and go exactly, in each form that Terraform sends', () => {
  const values = received({
    text: '1',
    numbers: [0, 1.5, '0.1', 5_000_000_000n, 2n ** 53n + 1n, '18446744073709551615'],
    inner: [],
  });
  expect(values.numbers.map(String)).toEqual([
    '0',
    '1.5',
    '0.1',
    '5000000000',
    '9007199254740993',
    '18446744073709551615',
  ]);
  expect(decode(encodeValues(block, values).msgpack).numbers).toEqual([
    0,
    '1.5',
    '0.1',
    5_000_000_000,
    '9007199254740993',
    '18446744073709551615',
  ]);
});

test('an object is sent with exactly the attributes of its schema', () => {
  const sent = encodeValues(block, { text: '', inner: [{ flag: false, other: 1 }], extra: 1 });
  expect(decode(sent.msgpack)).toEqual({ text: '', numbers: null, inner: [{ flag: false }] });
});

test('stored state keeps large numbers, and leaves digits in strings alone', () => {
  const state = decodeState(
    block,
    Buffer.from('{"text": "a \\" 9007199254740993", "numbers": [9007199254740993, -1e3], "gone": 1}'),
  );
  expect(state.text).toBe('a " 9007199254740993');
  expect(state.numbers.map(String)).toEqual(['9007199254740993', '-1000']);
});
