import { describeWith } from '../../support/tools';
import { agreeWithPython, expressions, lines } from './oracle';

describeWith(['python'], 'templates render as in Jinja2', () => {
  agreeWithPython({
    'white space, comments and raw blocks': [
      'a \n {{- 1 -}} \n b {%- if true -%} \n c {%+ endif +%} d\n',
      'a {#- x -#} b {# {{ #} c {#-#} d\r\ne\rf\n\n',
      '{% raw %}{{ a }} {% if %}{% endraw %} {%- raw -%} b {%- endraw -%} c',
      '{% if true: %}\nkept\n{% else: %}{% endif %}\nafter',
      "{{ 'a\\\nb' }} {{ 'c\nd' }} }} %} #} {",
      "{{ {'a': {'b': 1}} }}{{ {'a': {}}}}",
    ],
    literals: expressions`
      none, None, true, False, 1_000, 0x1f, 0b11, 0o17, 1.0, 1.5e3, 1e16, 1e-5, 0.1 + 0.2
      'a' "b" 'c', "it's", 'say "hi"', 'both \' "', '\n\t\\ \d \x41 \u00e9 \101', '\x00\xa0é😀'
      [], [1,], (), (1,), (1, 2), {}, {2: 'b', 1: 'a', 'k': [none]}, {(1, 2): 3}[(1, 2)]
      {1: 'a', true: 'b', 1.0: 'c'}, 12345678901234567890123 + 1, [missing]
    `,
    arithmetic: expressions`
      4 / 2, 7 // 2, -7 // 2, 7 % -3, -7 % 3, 7.5 // 2, 7.5 % 2, 2 ** 10, 2 ** -1, 2 ** 3 ** 2, -2 ** 2
      2 ** 64, 2 ** 64 // 3, -(2 ** 64) % 7, 2 ** 53 + 1 - 2 ** 53, true + true, 1 + 1.0, 0 * -1, -0.0, +3
      'ab' * 2, 2 * [1], (1,) * 0, [1] + [2], (1,) + (2,), 'a' + 'b', 1 ~ none ~ missing ~ 2.0, 1 + 2 * 3 ~ '' == 7 if false
    `,
    'logic and comparison': expressions`
      0 or '' or [], 1 and 'x', not [], not {}, not 0.0, 1 < 2 < 3, 1 < 2 > 3, 1 == 1.0 == true, [1] == (1,)
      'a' in 'cat', 1 in [1.0], 'k' in {'k': none}, 2 not in (1,), 1 in missing, [1, 2] < [1, 3], 'B' < 'a'
      'x' if 0 else 'y' if 0 else 'z', {'a': [1]} == {'a': [1]}, none == missing, missing == other
    `,
    'items and slices': expressions`
      [1, 2][-1], [1][5], 'héllo😀'[-1], {'a': 1}.a, {'a': none}.a, {'a': 1}['b'], [[1, 2]].0.1, none.x, {'items': 1}['items']
      'abcdef'[1:-1], 'abcdef'[::-1], [1, 2, 3, 4][::2], (1, 2, 3)[1:], [1, 2][5:], [1, 2, 3][-9:9], [1, 2, 3][2:0:-1]
    `,
    'loops and scopes': lines`
      {% for x in 'abc' %}{{ loop.index, loop.index0, loop.revindex, loop.first, loop.last, loop.length, loop.previtem, loop.nextitem }}{% endfor %}
      {% for x in range(10) if x is odd %}{{ x }}{{ ',' if not loop.last }}{% else %}none{% endfor %}{% for x in missing %}{% else %}none{% endfor %}
      {% for x in range(9) %}{% if x == 1 %}{% continue %}{% elif x > 3 %}{% break %}{% endif %}{{ x }}{{ loop.cycle('a', 'b') }}{% endfor %}
      {% for k, (a, b) in {'x': (1, 2)}.items() %}{{ k, a, b }}{% endfor %}{% for x in [1, 1, 2] %}{{ loop.changed(x) }}{% endfor %}
      {% for x in [[1, [2]], 3] recursive %}{{ loop(x) if x is iterable else (x, loop.depth) }}{% endfor %}
      {% set n = 0 %}{% for x in [1, 2] %}{% set n = n + x %}{{ n }}{% endfor %}{{ n }}{% if true %}{% set m = 1 %}{% endif %}{{ m }}
      {% set ns = namespace(n=0) %}{% for x in [1, 2] %}{% set ns.n = ns.n + x %}{% endfor %}{{ ns.n }}
      {% set a, b = 1, 2 %}{% with a = b, b = a %}{{ a, b }}{% endwith %}{{ a, b }}
      {% set t | trim | upper %} a {% set u = 1 %}{% endset %}{{ t }}{{ u }}{% filter replace('a', 'b') | upper %}cat{% endfilter %}
      {% set c, j = cycler(1, 2), joiner('|') %}{% for x in 'abc' %}{{ j() }}{{ c.next() }}{% endfor %}{{ dict([(1, 2)], a=3) }}
    `,
    macros: lines`
      {% macro m(a, b=a ~ '!', c=none) %}{{ a, b, c }}{% endmacro %}{{ m(1) }}{{ m(1, c=3) }}{{ m(*[1, 2], **{'c': 4}) }}{{ m() }}{{ m(none, none) }}
      {% macro m(a) %}{{ varargs, kwargs }}{% endmacro %}{{ m(1, 2, 3, x=4) }}{{ m.name, m.arguments, m }}
      {% macro m(n) %}{{ n }}{{ m(n - 1) if n }}{{ late }}{% endmacro %}{% set late = '.' %}{{ m(3) }}
      {% macro each(items) %}{% for i in items %}[{{ caller(i) }}]{% endfor %}{% endmacro %}{% set k = 2 %}{% call(x) each([1, 2]) %}{{ x * k }}{% endcall %}
      {% macro m() %}{{ caller is defined }}{% endmacro %}{{ m() }}
    `,
    'changing lists and dicts': lines`
      {% set l = [3] %}{% do l.append(1) %}{% do l.extend((2, 2)) %}{% do l.insert(-1, 9) %}{% do l.remove(2) %}{{ l }}{{ l.pop(), l.pop(0), l.index(9), l.count(1) }}
      {% set l = [1, 3, 2] %}{% set k = l.copy() %}{{ l.sort(reverse=true) }}{% do k.reverse() %}{% do k.extend(k) %}{{ l, k }}{% do l.clear() %}{{ l }}
      {% set d = {'a': 1} %}{% do d.update({'b': 2}, c=none) %}{{ d.get('c', 5), d.get('z', 5), d.setdefault('e', []), d.pop('a'), d.pop('q', 0), d.popitem() }}{{ d, d.keys() | list, d.values() | list }}
    `,
    'text methods': expressions`
      ' a b '.strip(), 'xxaxx'.lstrip('x'), 'a;\n'.rstrip(';\n'), 'aB'.upper(), 'aB'.lower(), 'aB cD'.capitalize(), "it's a_b".title(), 'aB'.swapcase()
      ' a  b c '.split(), ' a  b c '.split(none, 1), ' a  b c '.rsplit(none, 1), 'a,b,,c'.split(','), 'a.b.c'.split('.', 1), 'a.b.c'.rsplit('.', 1), ''.split(','), ''.split()
      'a\nb\r\n\nc\n'.splitlines(), 'a\nb'.splitlines(true), 'a=b=c'.partition('='), 'a=b=c'.rpartition('='), 'a'.rpartition('='), ', '.join(['a', 'b'])
      'aaa'.replace('a', '$&', 2), 'ab'.replace('', '-'), 'ab'.startswith(('x', 'a')), 'ab'.endswith('b'), 'abab'.find('b', 2), 'abab'.rfind('a'), 'ab'.find('z'), 'aaa'.count('aa')
      'a'.ljust(3, '.'), 'a'.rjust(3), 'ab'.center(5, '*'), 'a'.center(4), '-5'.zfill(4), 'stg_a'.removeprefix('stg_'), 'a_v1'.removesuffix('_v1')
      '12'.isdigit(), '1.2'.isnumeric(), 'é'.isalpha(), 'a1'.isalnum(), ''.isspace(), 'a1'.islower(), 'A b'.istitle(), 'a_1'.isidentifier()
    `,
    formatting: expressions`
      '%s %r %d %5.2f|%-5s|%05d %x %% %+d %e %g' % ('a', 'b', 3.9, 2.675, 'l', -42, 255, 1, 1234.5, 0.00001234), '%(a)s' % {'a': [1]}, '%s' % [1], '%s' % none
      '{} {!r} {{}}'.format(1.0, 'a'), '{1}{0}{k}'.format('a', 'b', k=none), '{0[a]} {0[b][0]}'.format({'a': 1, 'b': [2]}), '{:{}}|'.format('a', 3)
      '{:>6.2f}|{:03d}|{:,}|{:*^7}|{:.1%}|{:.2}|{:b}|{:.0f}{:.0f}'.format(3.14159, 7, 1234567, 'mid', 0.256, 'abc', 5, 0.5, 1.5)
      '%s-%s' | format(1, 2), '%(a)s' | format(a=1)
    `,
    filters: expressions`
      missing | default('d'), '' | default('d'), '' | d('d', true), none | default('d'), {'a': 1} | attr('a')
      '12' | int, '1.9' | int, 'x' | int(7), 'ff' | int(base=16), -1.9 | int, none | int, true | int, '1e3' | float, 'x' | float, 2 | float, -3 | abs, -2.0 | abs
      2.5 | round, 3.5 | round, 2.675 | round(2), 42 | round, 1250 | round(-2), 1.21 | round(1, 'ceil'), 1.29 | round(1, 'floor')
      1 | string, ' a ' | trim, '--a' | trim('-'), 'a-b c_d' | title, 'aB' | capitalize, 'a b c' | wordcount, 'ab' | center(6), 121 | replace(1, 3, 1), none | upper
      'a\n\nb\n' | indent, 'a\n\nb' | indent(2, true, true), 'one two three four five' | truncate(12), 'one two three four five' | truncate(9, true, '~', 0)
      'a b/é' | urlencode, {'a b': 'c/d'} | urlencode, ('<a href="x">&' | e) ~ '', {'b': [1.0, none], 'a': "é'<"} | tojson ~ '', {'a': [1, {}]} | tojson(2) ~ ''
      'é😀' | length, {'a': 1} | count, missing | length, 'ab' | list, [1, 2] | first, [1, 2] | last, [] | first, [1, none] | join('-'), 'ab' | reverse, [1, 2] | reverse | list
      ['b', 'A', 'a'] | sort, ['b', 'A', 'a'] | sort(true), ['b', 'A', 'a'] | unique | list, ['b', 'A'] | min, [1, 3] | max, [1, 2.5] | sum, [[1], [2]] | sum(start=[])
      {'b': 1, 'A': 2} | dictsort, {'b': 1, 'A': 2} | dictsort(by='value', reverse=true), {'a': 1} | items | list, range(5) | batch(2, 0) | list, range(5) | slice(3, 0) | list
      [0, 1, 2] | select | list, range(5) | reject('in', [1, 2]) | list, range(5) | select('>', 2) | map('string') | list, ['a'] | map('replace', 'a', 'b') | join, 'y' if [] | select
      [{'a': {'b': 2}}, {'a': {}}] | map(attribute='a.b', default=0) | list, [{'n': 1}, {'n': 2}, {}] | selectattr('n', 'defined') | rejectattr('n', 'eq', 1) | list
      [{'k': 'b', 'v': 1}, {'k': 'a', 'v': 2}, {'k': 'B', 'v': 0}] | groupby('k') | map(attribute='list') | list, [(2, 1), (1, 2), (1, 1)] | sort(attribute='0,1')
    `,
    tests: expressions`
      missing is defined, none is none, 1 is number, true is number, true is integer, 1.0 is float, 1 is not string, {} is mapping, [] is mapping, 1 is boolean
      'a' is iterable, 1 is iterable, {} is sequence, range is callable, 6 is divisibleby 3, 6 is divisibleby(4), 2 is even, 1 is in [1], none is sameas none, 0 is false, 'a' is lower
    `,
  });
});

describeWith(['python'], 'what Jinja2 refuses is refused', () => {
  agreeWithPython(
    {
      syntax: lines`
        {{ 1
        {{ }}
        {{ 'a }}
        {# a
        {% if 1 %}
        {% endif %}
        {% for x in y %}{% endif %}
        {% if 1 %}{% else %}{% else %}{% endif %}
        {% break %}
        {{ f(a=1, 2) }}
        {{ ref({{ a }}) }}
        {% set a['b'] = 1 %}
        {% frobnicate %}
      `,
      values: expressions`
        missing()
        missing.a
        missing + 1
        missing | int
        'a' + 1
        -'a'
        1 / 0
        1 < 'a'
        {[1]: 2}
        1 | length
        1 | nothing
        1 is nothing
        [].pop()
        ','.join([1])
        '%s %s' % 1
        '{} {}'.format(1)
        range(1, 2, 0)
      `,
      statements: lines`
        {% macro m(a) %}{% endmacro %}{{ m(1, 2) }}
        {% macro m(a) %}{% endmacro %}{{ m(b=2) }}
        {% macro m(a) %}{% endmacro %}{{ m(1, a=2) }}
        {% set a, b = [1] %}
        {% set d = {} %}{% set d.a = 1 %}
        {% for x in none %}{% endfor %}
      `,
    },
    { refused: true },
  );
});
