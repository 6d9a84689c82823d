import type { Place } from './errors';
import { Macro, Output, execute } from './runtime/execute';
import { Scope, inFrame } from './runtime/frame';
import type { Globals } from './runtime/frame';
import { Source } from './syntax/source';
import type { Origin } from './syntax/source';
import { parse } from './syntax/statements';
import type { Methods } from './values/functions';
import type { Value } from './values/value';

/** What a host adds to the language. */
export interface Dialect {
  /** Tags that are written like `macro`. They print nothing, and are listed among the definitions. */
  readonly blockTags?: readonly string[];
  readonly filters?: Methods<Value>;
}

export interface RenderOptions {
  /** Lets this template, but not the macros that it calls, call and look into what is undefined. */
  readonly forgiving?: boolean;
}

/** A macro, or a block with one of the host's tags, at the top level of a template. */
export interface Definition {
  readonly tag: string;
  readonly name: string;
  readonly parameters: readonly string[];
  readonly place: Place;
  /** Its text, from the opening tag to the closing one. */
  readonly source: string;
  /** The macro, seeing these names and nothing else of its file. Binding is cheap. */
  bind(globals: Globals): Macro;
}

export interface Template {
  readonly definitions: readonly Definition[];
  render(globals: Globals, options?: RenderOptions): string;
  /** Like `render`, but a template that prints a single value gives that value. */
  evaluate(globals: Globals, options?: RenderOptions): Value;
}

/** Parses a template once, to be rendered any number of times. Every failure is a `TemplateError`. */
export function compileTemplate(
  text: string,
  origin: Origin,
  { blockTags = [], filters }: Dialect = {},
): Template {
  const source = new Source(text, origin);
  const body = parse(source, blockTags);
  const topScope = (globals: Globals, { forgiving = false }: RenderOptions = {}): Scope =>
    new Scope({ environment: { source, globals, filters, forgiving }, macro: undefined, at: 0 });
  const run = (scope: Scope): Output => {
    const output = new Output();
    inFrame(scope.frame, () => execute(body, scope, output));
    return output;
  };
  return {
    definitions: body
      .filter((statement) => statement.kind === 'definition')
      .map(({ tag, callable, at, end }) => ({
        tag,
        name: callable.name,
        parameters: callable.parameters.map(({ name }) => name),
        place: source.placeAt(at),
        source: source.text.slice(at, end),
        bind: (globals) => new Macro(callable, topScope(globals)),
      })),
    render: (globals, options) => run(topScope(globals, options)).text,
    evaluate: (globals, options) => run(topScope(globals, options)).value,
  };
}
