import { join } from 'node:path';
import { readSeed } from '../../../adapter/files';
import { tempFolder } from '../../support/folders';

const read = (content: string | Buffer, options = {}) =>
  readSeed(join(tempFolder({ 'a.csv': content }), 'a.csv'), 'a.csv', options);

/** The type and the values of a column with these cells. */
function column(cells: string[], type?: string) {
  const text = ['n,x', ...cells.map((cell) => `1,"${cell}"`)].join('\n');
  const { columns, rows, warnings } = read(text, { columnTypes: type ? { x: type } : {} });
  return [columns[1].type, rows.map((row) => row[1]), ...warnings];
}

const CLEAN = 'id,name,price,since\n1,Zoë,1.5,2024-01-31\n2,"a ""b""\nc",,2024-02-01\n';

test('a clean file', () => {
  expect(read(CLEAN)).toEqual({
    columns: [
      { name: 'id', type: 'integer' },
      { name: 'name', type: 'text' },
      { name: 'price', type: 'float8' },
      { name: 'since', type: 'date' },
    ],
    rows: [
      ['1', 'Zoë', '1.5', '2024-01-31'],
      ['2', 'a "b"\nc', null, '2024-02-01'],
    ],
    warnings: [],
  });
});

test.each([
  ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16 and tabs', Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
  ['semicolons', CLEAN.replaceAll(',', ';')],
  ["Excel's sep= line", `sep=;\n${CLEAN.replaceAll(',', ';')}`],
  ['a space after each comma', CLEAN.replaceAll(',', ', ')],
  ['blank rows', `\n${CLEAN.replace('\n2', '\n\n2')} \n\n`],
  ['an empty last column', CLEAN.replace(/(since|31|01)\n/g, '$1,\n')],
  ['spaces around names and numbers', CLEAN.replace('id,name', ' id , name').replace('1.5', ' 1.50 ')],
])('a file with %s reads as the clean one', (_title, content) => {
  expect(read(content)).toEqual(read(CLEAN));
});

test.each([
  [['1', '-2.0', 'NULL', '1,234', '1e3'], 'integer', ['1', '-2', null, '1234', '1000']],
  [['3000000000'], 'bigint', ['3000000000']],
  [['12345678901234567890'], 'numeric', ['12345678901234567890']],
  [['.5', '1.5E-3'], 'float8', ['0.5', '0.0015']],
  [['TRUE', 'false'], 'boolean', ['true', 'false']],
  [['yes', ' no '], 'text', ['yes', ' no ']],
  [['2024-1-2'], 'date', ['2024-01-02']],
  [['2024-02-30'], 'text', ['2024-02-30']],
  [
    ['2024-01-02 03:04:05', '2024-01-02T03:04:05+02:00'],
    'timestamp without time zone',
    ['2024-01-02 03:04:05', '2024-01-02 01:04:05'],
  ],
  [[''], 'integer', [null]],
])('%j is inferred as %s', (cells, type, values) => {
  expect(column(cells)).toEqual([type, values]);
});

test.each([
  [['007', '1,5'], 'text', ['007', '1,5']],
  [['1,234.50'], 'numeric(9,2)', ['1234.5']],
  [['31/01/2024', '01/02/2024'], 'date', ['2024-01-31', '2024-02-01']],
  [['1/31/2024', 'Feb 1, 2024', '2024/02/02'], 'date', ['2024-01-31', '2024-02-01', '2024-02-02']],
  [['31.01.2024 14:30'], 'timestamp', ['2024-01-31 14:30:00']],
  [['infinity'], 'float8', ['infinity']],
])('%j is read as the declared %s', (cells, type, values) => {
  expect(column(cells, type)).toEqual([type, values]);
});

test.each([
  [['1', '02134'], 'integer', "a.csv:3: column 'x': '02134' is read as a bare number"],
  [['1', '2', 'Total'], 'text', "a.csv:4: column 'x': 'Total' makes the column text"],
  [['50%'], 'integer', "'50%' is read as a bare number"],
  [['1', '#N/A'], 'text', "a.csv:3: column 'x': '#N/A' makes the column text"],
  [['2024-01-02 03:04'], 'text', "'2024-01-02 03:04' makes the column text"],
])('%j is read as dbt reads it, with a warning', (cells, type, warning) => {
  expect(column(cells)).toEqual([type, expect.anything(), expect.stringContaining(warning)]);
});

test.each([
  ['a;b\n1;1,5', {}, "a.csv:2: column 'b': '1,5' is not a plain number"],
  ['a;b\n1;1,234', {}, "'1,234' is not a plain number"],
  ['a,b\n1,31/01/2024', {}, "a.csv:2: column 'b': '31/01/2024' looks like a date"],
  ['a,b\n1,01/02/2024', { columnTypes: { b: 'date' } }, 'could start with the day or with the month'],
  ['Prices\n\na,b\n1,2', {}, 'If line 1 is a title or a comment, remove it'],
  ['a,b\n1,2,3', {}, "a.csv:2: cell 3 ('3') has no column name"],
  ['a,a\n1,2', {}, "a.csv:1: two columns are named 'a'"],
  ['a,b\n1,2\na,b', {}, 'a.csv:3: this row repeats the column names'],
  ['a,b\n1,2\n3,"x\n4,5', {}, 'a.csv:3: a quote in this row is never closed'],
  ['\n', {}, 'a.csv: the file is empty'],
  ['a', { delimiter: '||' }, "'delimiter' must be one character"],
])('%j is refused', (content, options, message) => {
  expect(() => read(content, options)).toThrow(message);
});

test("a short row and a spreadsheet's day count are warned of", () => {
  expect(read('id,created_at\n1,45322\n2').warnings).toEqual([
    'a.csv:3: this row has only 1 of 2 cells; the others are NULL',
    expect.stringContaining("a.csv:2: column 'created_at': '45322' looks like a spreadsheet's count of days"),
  ]);
});

test('a row of bare delimiters is a row of NULLs, except at the end', () => {
  const { rows, warnings } = read('a,b\n,\n1,2\nnull,\n,\n,\n');
  expect(rows).toEqual([
    [null, null],
    ['1', '2'],
    [null, null],
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/^a.csv:2: .* row of NULLs$/),
    expect.stringMatching(/^a.csv:5: .* left out/),
  ]);
});
