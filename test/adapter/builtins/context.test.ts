import { PURE_CONTEXT, compileSql, renderYamlValue } from '../../../adapter/builtins';
import { describeWith } from '../../support/tools';
import { agreeWithPython, expressions } from '../jinja/oracle';

const origin = { file: 'a.sql' };
const render = (template: string) => compileSql(template, origin).render(PURE_CONTEXT);
const given = (names: string, cases: string[]) => cases.map((template) => `{% set ${names} %}${template}`);

describeWith(['python'], "dbt's modules behave as Python's", () => {
  agreeWithPython({
    datetime: given(
      'date, datetime, delta, pytz = modules.datetime.date, modules.datetime.datetime, modules.datetime.timedelta, modules.pytz',
      expressions`
        date(2024, 2, 29) + delta(days=366)
        [date(2024, 1, 2), datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5)], date(2024, 1, 2) < date(2024, 1, 3)
        datetime(2024, 1, 1, 0, 0, 1, 5) - delta(weeks=1, hours=1.5)
        (date(2024, 1, 1) - date(2024, 3, 1)) ~ '|' ~ delta(seconds=-1) ~ '|' ~ delta(1) * 1.5, delta(hours=36).total_seconds(), delta(3) / delta(2)
        datetime(2021, 1, 3, 15, 4, 5, 60).strftime('%Y %y %m %B %b %d %-d %e %j %A %a %w %u %G %V %U %W %H %I %p %M %S %f %z %F %T %c %%')
        datetime.strptime('03 Feb 24 1:05 PM', '%d %b %y %I:%M %p').isoformat(), datetime.strptime('20240131', '%Y%m%d').date().weekday()
        datetime.fromisoformat('2024-01-02T03:04:05.5+05:30').astimezone(pytz.utc).replace(microsecond=0).isoformat(' ', 'minutes')
        pytz.timezone('America/New_York').localize(datetime(2024, 7, 1, 12)).strftime('%H %Z %z'), datetime(2024, 1, 1, tzinfo=pytz.UTC).timestamp()
        datetime(1997, 9, 29, 6, tzinfo=pytz.timezone('America/Los_Angeles')) ~ '', datetime(2024, 7, 1).replace(tzinfo=pytz.timezone('Europe/Berlin')) ~ '', date(2024, 1, 2).toordinal()
        datetime.fromtimestamp(1700000000, pytz.timezone('Asia/Kolkata')) ~ '', datetime.combine(date(2024, 1, 2), modules.datetime.time(3, 4)) ~ ''
      `,
    ),
    re: given(
      're = modules.re',
      expressions`
        re.sub('[^\w\-]+', '_', 'é a-b!'), re.sub('(?P<a>x)(y)?', '<\\g<a>\\2>', 'x xy', count=1), re.subn('', '-', 'ab'), re.sub('^\d', '_\\g<0>', '1a')
        re.match('b', 'ab'), re.search('b', 'ab').span(), re.fullmatch('a|ab', 'ab').group(), re.search('a$', 'a\n') is none, re.search('(?i)A\Z', 'a')[0]
        re.findall('\d+', 'a1b22'), re.findall('(a)(b)?', 'ab a'), re.findall('^.', 'a\nb', re.M), re.split('(,)\s*', 'a, b,c', 1), re.split('\\b', 'é b')
        re.match('(?P<k>\w+)=(\d)?', 'a=').groups(), re.compile('(?P<k>A)', re.IGNORECASE).match('a').groupdict(), re.escape('a.b c_d'), re.findall('{x}|[]\_]|a{,1}b', '{x}]_b')
      `,
    ),
    itertools: given(
      'it = modules.itertools',
      expressions`
        it.product('ab', [1, 2]) | list, it.product([0, 1], repeat=2) | list, it.permutations('abc', 2) | list, it.combinations('abc', 2) | list
        it.chain([1], [[2]]) | list, it.zip_longest('ab', [1], fillvalue=0) | list, it.islice('abcd', 1, 3) | list, it.repeat(1, 2) | list
      `,
    ),
    'sets, zip, JSON and YAML': expressions`
      set([1, 2, 2]), set([]), set([1, 2]) - set([1]), set([1]).union([2]) == set([2, 1]), 1 in set([1]), set([1]).issubset([1, 2]), zip('ab', [1, 2, 3]) | list
      fromjson('{"2": 1.0, "1": [12345678901234567890, null, "\\u00e9\\/", 1e2]}'), tojson({'b': (1, 2.0), 1: 'é'})
      toyaml({'a': [1, {'b': none}], 'c': 'yes', 'd': {}}), fromyaml('a: [yes, 1.10]')
    `,
  });
});

test('text that cannot be read gives the default', () => {
  expect(
    render("{{ fromjson('{', 1), fromyaml('a: [', 2), set(1, 3), zip(1, default=4), fromjson('x') }}"),
  ).toBe('(1, 2, 3, 4, None)');
});

test('local_md5 and diff_of_two_dicts', () => {
  expect(render("{{ local_md5('hello world') }}")).toBe('5eb63bbbe01eeed093cb22bb8f5acdc3');
  expect(render("{{ diff_of_two_dicts({'S': ['a', 'B'], 'i': ['c']}, {'s': ['b'], 'i': ['C']}) }}")).toBe(
    "{'S': ['a']}",
  );
});

test('a pattern that backtracks without end is stopped', () => {
  expect(() => render("{{ modules.re.match('(a+)+b', 'a' * 99) }}")).toThrow(
    'a.sql:1:4: a regular expression ran for more',
  );
});

test.each([
  ["{{ '6875' | as_number }}", 6875],
  ["{{ '6875' }}", '6875'],
  ["{{ 'True' | as_bool }}", true],
  ['{{ (1 == 2) | as_bool }}', false],
  ['{{ "[1, \'a\']" | as_native }}', [1, 'a']],
  ["{{ '1 + 1' | as_native }}", '1 + 1'],
  ['{{ 1 | as_text }}', '1'],
  ['{{ 1 }}{{ 2 }}', '12'],
  ['{{ missing }}', ''],
  ['plain\n', 'plain\n'],
])('in YAML, %j is %j', (text, value) => {
  expect(renderYamlValue(text, origin, PURE_CONTEXT)).toEqual(value);
});

test('as_number converts only in YAML, and does not repeat what it refuses', () => {
  expect(render("{{ 'hunter2' | as_number }}")).toBe('hunter2');
  const convert = () =>
    renderYamlValue("{{ 'hunter2' | as_number }}", { file: 'p.yml', line: 3, column: 9 }, PURE_CONTEXT);
  expect(convert).toThrow(/^p.yml:3:24: this value cannot be read as a number$/);
});
