import { HeadwaterError } from '../../../core/errors';
import {
  RETURN,
  compileTemplate,
  currentPlace,
  defineFunction,
  fromPlain,
  namespaceOf,
  toPlain,
} from '../../../adapter/jinja';

const compile = (text: string, file = 'model.sql') =>
  compileTemplate(text, { file }, { blockTags: ['test', 'materialization'] });
const render = (text: string, names = {}) => compile(text).render(new Map(Object.entries(names)));

/** Names in which the macros of a file see each other. */
function withMacros(text: string, names = {}) {
  const globals = new Map(Object.entries({ return: RETURN, ...names }));
  for (const definition of compile(text, 'macros.sql').definitions)
    globals.set(definition.name, definition.bind(globals));
  return globals;
}

test('return() ends the nearest macro with any value', () => {
  const globals = withMacros(`
    {% macro first_big(xs) %}text{% for x in xs if x > 1 %}{{ return([x]) }}{% endfor %}{% endmacro %}
    {% macro outer() %}<{{ first_big([1, 2, 3]) + [0] }}>{% endmacro %}`);
  expect(compile('{{ outer() }} {{ first_big([]) }}').render(globals)).toBe('<[2, 0]> text');
  expect(() => compile('{{ return(1) }}').render(globals)).toThrow(
    'model.sql:1:4: return() was called outside a macro',
  );
});

test("the host's blocks are listed with their place and text, and print nothing", () => {
  const template = compile(
    "a\n {% test positive(model) -%} x {%- endtest %}{% materialization view, adapter='m' %}y{% endmaterialization %}",
  );
  expect(template.render(new Map())).toBe('a\n ');
  expect(template.definitions).toMatchObject([
    {
      tag: 'test',
      name: 'positive',
      parameters: ['model'],
      place: { line: 2, column: 2 },
      source: '{% test positive(model) -%} x {%- endtest %}',
    },
    { tag: 'materialization', name: 'view', parameters: ['adapter'] },
  ]);
});

test('a host function gets keyword arguments and learns where it was called', () => {
  const ref = defineFunction(
    'ref',
    ['name', 'v?'],
    (name, v) => `${name}/${v}/${currentPlace()?.line}:${currentPlace()?.column}`,
  );
  expect(render("{{ ref('a') }}\n  {{ ref(v=2, name='b') }}", { ref })).toBe('a/undefined/1:4\n  b/2/2:6');
  expect(() => render("{{ ref('a', w=1) }}", { ref })).toThrow("ref() has no argument 'w'");
});

test('plain data keeps the order and the types of its keys on a round trip', () => {
  const value = compile("{{ {2: 'b', 1: (true, none), '__proto__': 1.0} }}").evaluate(new Map());
  expect(JSON.stringify(toPlain(value))).toBe('{"1":[true,null],"2":"b","__proto__":1}');
  expect(render('{{ x }}', { x: fromPlain(toPlain(value)) })).toBe(
    "{2: 'b', 1: [True, None], '__proto__': 1}",
  );
});

test('a forgiving render lets undefined names be called and looked into', () => {
  const template = compile("a{{ pkg.macro(1).x['y'] }}{{ none.a.b }}{{ pkg is defined }}");
  expect(template.render(new Map(), { forgiving: true })).toBe('aFalse');
  expect(() => template.render(new Map())).toThrow("model.sql:1:5: 'pkg' is undefined");
});

test('an error names its place, the macros that led there, and its cause', () => {
  const cause = new HeadwaterError('no such model');
  const ref = () => {
    throw cause;
  };
  const globals = withMacros(
    '{% macro a() %}\n  {{ b() }}{% endmacro %}\n{% macro b() %}{{ 1 ~ ref() }}{% endmacro %}',
    { ref },
  );
  const message =
    'macros.sql:3:23: no such model\n  in macro b, called at macros.sql:2:6\n  in macro a, called at model.sql:2:4';
  expect(() => compile('select\r\n{{ a() }}').render(globals)).toThrow(
    expect.objectContaining({ message, cause }),
  );
});

test.each([
  ['a\n{% if x %}\nb', "2:1: this 'if' is never closed with {% endif %}"],
  ['{% for a in b %}\n{% endif %}', "2:4: expected 'endfor' for the 'for' on line 1, found 'endif'"],
  ["{{ ref('a' }}", "1:12: expected ',' or ')', found '}}'"],
  ["{{ ref('a') }\nfrom x", "1:13: expected }}, found '}'"],
  [
    '{{ ref({{ a }}) }}',
    "1:8: expected an expression, found '{'. Inside a tag, write an expression without {{ }}.",
  ],
  ['{{ ref(‘a’) }}', '1:8: unexpected character "‘". Use a straight quote.'],
  ["{{ 'v' + 1 }}", "1:8: '+' cannot combine str and int. Join text with ~."],
  ["{{ {'a': 1}.b.c }}", "1:4: this dict has no attribute 'b'"],
  ['{{ 1 | lenght }}', "1:8: there is no filter named 'lenght'"],
  ["{% include 'a' %}", "1:1: 'include' is not supported"],
])('%j is refused', (text, message) => {
  expect(() => render(text)).toThrow(`model.sql:${message}`);
});

test("no value shows JavaScript's properties", () => {
  const subjects = [
    "''",
    '[]',
    '{}',
    '()',
    '1',
    '1.0',
    'range',
    "''.join",
    'namespace()',
    'cycler(1)',
    '[]|select',
    'host',
    'm',
    'loop',
  ];
  for (const name of ['constructor', '__proto__', 'prototype', 'toString', 'call', 'typeName', '__class__']) {
    const looks = subjects.map(
      (subject) =>
        `{{ (${subject}).${name} }}{{ (${subject})['${name}'] }}{{ '{0.${name}}'.format(${subject}) }}`,
    );
    const text = `{% macro m() %}{% endmacro %}{% for _ in [1] %}${looks.join('')}{{ ${name} }}{% endfor %}`;
    expect(render(text, { host: namespaceOf('host', {}) })).toBe('');
    expect(() => render(`{{ 1 | ${name} }}`)).toThrow('there is no filter');
  }
});
