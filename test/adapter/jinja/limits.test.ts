import fc from 'fast-check';
import { compileTemplate } from '../../../adapter/jinja';
import { FULL, describeWith, SEED } from '../../support/tools';
import { renderOrNull, renderWithPython } from './oracle';

const render = (text: string) => compileTemplate(text, { file: 'a.sql' }).render(new Map());
const doubling = (start: string, step: string) =>
  `{% set ns = namespace(x=${start}) %}{% for _ in range(60) %}{% set ns.x = ${step} %}{% endfor %}{{ ns.x }}`;

test.each([
  ['brackets', `{{ ${'('.repeat(5000)} }}`, 'nests more than 200 levels'],
  ['blocks', '{% if 1 %}'.repeat(5000), 'nests more than 200 levels'],
  ['a chain of operators', `{{ 1${' + 1'.repeat(50_000)} }}`, 'too deep or too large'],
  [
    'a macro that calls itself',
    '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}',
    'more than 200 levels deep',
  ],
  [
    'a loop that calls itself',
    '{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}',
    'more than 200 levels deep',
  ],
  [
    'nested loops',
    '{% set r = range(999999) %}{% for a in r %}{% for b in r %}{% break %}{% endfor %}{% endfor %}',
    '10,000,000 steps',
  ],
  ['a range', '{{ range(10 ** 9) }}', 'more than 1,000,000 items'],
  ['a list that doubles', doubling('[1]', 'ns.x + ns.x'), 'more than 1,000,000 items'],
  ['a text that doubles', doubling("'a'", 'ns.x ~ ns.x'), 'more than 32,000,000 characters'],
  ['output', "{% for _ in range(99) %}{{ 'a' * 1000000 }}{% endfor %}", 'more than 32,000,000 characters'],
  ['padding', "{{ '%999999999d' % 1 }}", 'more than 32,000,000 characters'],
  ['a power', '{{ 9 ** (9 ** 9) }}', 'more than 4300 digits'],
  ['an integer that squares', doubling('3', 'ns.x * ns.x'), 'more than 4300 digits'],
  ['a list inside itself', '{% set l = [] %}{% do l.append(l) %}{{ l }}', 'holds itself'],
])('%s meets a limit', (_title, text, message) => {
  expect(() => render(text)).toThrow(new RegExp(`^a\\.sql:1:\\d+: .*${message}`));
  expect(render('{{ range(3) | sum }}')).toBe('3');
});

const sampling = (runs: number) => ({ seed: SEED, numRuns: FULL ? runs * 20 : runs });

test('any run of tokens renders, or is refused with a place', () => {
  const words =
    `{{ }} {% %} {# #} {{- -%} if else endif for in endfor set endset macro endmacro call endcall raw endraw do
    x m loop ( ) [ ] { } , : . | ~ = == * ** - % is not 1 0.5 'a' " \\ none join int range \n`.split(/ +/);
  const soup = fc.array(fc.constantFrom(...words), { maxLength: 12 }).map((picked) => picked.join(' '));
  const template = fc.tuple(
    fc.constantFrom(['', ''], ['{{ ', ' }}'], ['{% ', ' %}'], ['{% if ', ' %}{% endif %}']),
    soup,
  );
  const outcomes = fc
    .sample(template, sampling(3000))
    .map(([[open, close], text]) => renderOrNull(open + text + close));
  expect(outcomes).toContain(null);
  expect(new Set(outcomes).size).toBeGreaterThan(100);
});

describeWith(['python'], 'random expressions', () => {
  const atoms = [
    '0',
    '1',
    '2',
    '(-3)',
    '2.5',
    '1.0',
    'true',
    'none',
    "''",
    "'a B'",
    "'12'",
    '[]',
    '[2, 1]',
    "['b', 'A']",
    '(1, 2)',
    "{'a': 1}",
  ];
  const operators = ['+', '-', '*', '/', '//', '%', '~', '==', '<', 'in', 'and', 'or'];
  const filters =
    'length list first last sort min sum int float abs round string upper title trim join(1) unique|list reverse|list default(1,true) tojson~""';
  const suffixes = [
    ...filters.split(' ').map((name) => `|${name}`),
    '[0]',
    '[1:]',
    '[::-1]',
    '.a',
    '.split()',
    ' is number',
    ' is sequence',
  ];
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      // The variable keeps Jinja2 from working an expression out while it compiles, where it is more lenient.
      fc.constantFrom(...atoms.map((atom) => `(unset or ${atom})`)),
      fc
        .tuple(tie('expression'), fc.constantFrom(...operators), tie('expression'))
        .map((parts) => `(${parts.join(' ')})`),
      fc
        .tuple(tie('expression'), fc.constantFrom(...suffixes))
        .map(([subject, suffix]) => `((${subject})${suffix})`),
    ),
  }));

  test('give what Jinja2 gives, and fail where it fails', () => {
    const templates = [...new Set(fc.sample(expression, sampling(2000)))].map((text) => `{{ [${text}] }}`);
    const expected = renderWithPython(templates);
    const outcomes = templates.map((template, index) => ({
      template,
      ours: renderOrNull(template),
      python: expected[index],
    }));
    expect(outcomes.filter(({ ours, python }) => ours !== python).slice(0, 20)).toEqual([]);
    expect(expected.filter((text) => text !== null).length).toBeGreaterThan(200);
  });
});
