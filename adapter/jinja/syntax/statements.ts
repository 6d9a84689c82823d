import { Cursor } from './cursor';
import { parseExpression, parseFilter, parseOr, parseTuple } from './expressions';
import type { Source } from './source';
import type { Body, Callable, Expression, Filter, Parameter, Statement, Target } from './tree';

/** `blockTags` are the host's own tags, which are written like `macro`. */
export function parse(source: Source, blockTags: readonly string[]): Body {
  return new Parser(new Cursor(source), blockTags).template();
}

/** The tag that opened a block. */
interface Opening {
  readonly tag: string;
  readonly at: number;
}

const NEEDS_LOADER = ['include', 'import', 'from', 'extends', 'block'];

class Parser {
  private insideLoop = false;

  constructor(
    private readonly cursor: Cursor,
    private readonly blockTags: readonly string[],
  ) {}

  template(): Body {
    const body = this.statements();
    if (this.cursor.skip('{%')) this.cursor.fail(`this '${this.cursor.token.text}' belongs to no open block`);
    return body;
  }

  /** Statements up to the end of the template, or to a tag that ends or divides a block. */
  private statements(): Statement[] {
    const { cursor } = this;
    const body: Statement[] = [];
    for (;;) {
      const { type, text, at } = cursor.token;
      if (type === 'end' || (cursor.sees('{%') && /^(end|else$|elif$)/.test(cursor.peek(1).text)))
        return body;
      cursor.next();
      if (type === 'data') {
        body.push({ kind: 'data', text, at });
      } else if (text === '{{') {
        body.push({ kind: 'output', value: parseTuple(cursor), at });
        cursor.expect('}}');
      } else {
        body.push(cursor.nested(() => this.statement({ tag: cursor.name(), at })));
        cursor.expect('%}');
      }
    }
  }

  /** The body after a tag. Stops at the name of the block's end tag, or of one of `dividers`. */
  private section({ tag, at }: Opening, ...dividers: string[]): Body {
    const { cursor } = this;
    cursor.skip(':');
    cursor.expect('%}');
    const body = this.statements();
    if (!cursor.skip('{%')) cursor.fail(`this '${tag}' is never closed with {% end${tag} %}`, at);
    if (![`end${tag}`, ...dividers].includes(cursor.token.text)) {
      cursor.expected(`'end${tag}' for the '${tag}' on line ${cursor.source.placeAt(at).line}`);
    }
    return body;
  }

  private lastSection(opening: Opening): Body {
    const body = this.section(opening);
    this.cursor.next();
    return body;
  }

  /** What follows `else`, if the block has one, and the end tag. */
  private otherwise(opening: Opening): Body {
    return this.cursor.next().text === 'else' ? this.lastSection(opening) : [];
  }

  private statement(opening: Opening): Statement {
    const { cursor } = this;
    const { tag, at } = opening;
    switch (tag) {
      case 'if':
        return this.conditional(opening);
      case 'for':
        return this.loop(opening);
      case 'set':
        return this.assignment(opening);
      case 'do':
      case 'print':
        return { kind: tag === 'do' ? 'do' : 'output', value: parseTuple(cursor), at };
      case 'break':
      case 'continue':
        return this.insideLoop ? { kind: tag, at } : cursor.fail(`this '${tag}' is outside any loop`, at);
      case 'filter':
        return this.capture(opening, undefined, [parseFilter(cursor)]);
      case 'with':
        return this.scoped(opening);
      case 'call':
        return this.callBlock(opening);
    }
    if (tag === 'macro' || this.blockTags.includes(tag)) return this.definition(opening);
    if (NEEDS_LOADER.includes(tag)) cursor.fail(`'${tag}' is not supported. Put shared text in a macro.`, at);
    return cursor.fail(`unknown tag '${tag}'${/^els/.test(tag) ? ". Did you mean 'elif'?" : ''}`, at);
  }

  private conditional(opening: Opening): Statement {
    const branches: [Expression, Body][] = [];
    do branches.push([parseTuple(this.cursor, parseOr), this.section(opening, 'elif', 'else')]);
    while (this.cursor.skip('elif'));
    return { kind: 'if', branches, otherwise: this.otherwise(opening), at: opening.at };
  }

  private loop(opening: Opening): Statement {
    const { cursor } = this;
    const target = this.target();
    cursor.expect('in');
    const items = parseTuple(cursor, parseOr);
    const condition = cursor.skip('if') ? parseExpression(cursor) : undefined;
    const recursive = cursor.skip('recursive');
    const body = this.withLoop(true, () => this.section(opening, 'else'));
    return {
      kind: 'for',
      target,
      items,
      condition,
      recursive,
      body,
      otherwise: this.otherwise(opening),
      at: opening.at,
    };
  }

  private withLoop(insideLoop: boolean, parseBody: () => Body): Body {
    const outer = this.insideLoop;
    this.insideLoop = insideLoop;
    const body = parseBody();
    this.insideLoop = outer;
    return body;
  }

  private assignment(opening: Opening): Statement {
    const target = this.target();
    if (!this.cursor.skip('=')) return this.capture(opening, target, []);
    return { kind: 'set', target, value: parseTuple(this.cursor), at: opening.at };
  }

  private capture(opening: Opening, target: Target | undefined, filters: Filter[]): Statement {
    while (this.cursor.skip('|')) filters.push(parseFilter(this.cursor));
    return { kind: 'capture', target, filters, body: this.lastSection(opening), at: opening.at };
  }

  private scoped(opening: Opening): Statement {
    const { cursor } = this;
    const bindings: [Target, Expression][] = [];
    while (!cursor.sees('%}')) {
      if (bindings.length > 0) cursor.expect(',');
      const target = this.target();
      cursor.expect('=');
      bindings.push([target, parseExpression(cursor)]);
    }
    return { kind: 'with', bindings, body: this.lastSection(opening), at: opening.at };
  }

  private target(): Target {
    const { cursor } = this;
    const first = this.singleTarget();
    if (!cursor.sees(',')) return first;
    const targets = [first];
    while (cursor.skip(',') && !['in', '=', ')'].some((end) => cursor.sees(end)))
      targets.push(this.singleTarget());
    return { kind: 'unpack', targets, at: first.at };
  }

  private singleTarget(): Target {
    const { cursor } = this;
    const { at } = cursor.token;
    if (cursor.skip('(')) {
      const inner = cursor.nested(() => this.target());
      cursor.expect(')');
      return inner;
    }
    const name = cursor.name();
    if (cursor.sees('['))
      cursor.fail(`'set' cannot change an item. Use {% do ${name}.update({key: value}) %}.`);
    return cursor.skip('.')
      ? { kind: 'member', namespace: name, name: cursor.name(), at }
      : { kind: 'name', name, at };
  }

  private callBlock(opening: Opening): Statement {
    const parameters = this.cursor.skip('(') ? this.parameters() : [];
    const call = parseExpression(this.cursor);
    if (call.kind !== 'call') return this.cursor.fail("expected a macro call after 'call'", call.at);
    return { kind: 'call', call, caller: this.callable(opening, 'caller', parameters), at: opening.at };
  }

  private definition(opening: Opening): Statement {
    const { cursor } = this;
    const { tag, at } = opening;
    const name = cursor.name();
    if (tag === 'macro' && !cursor.sees('(')) cursor.expected("'('");
    const parameters = cursor.skip('(') ? this.parameters() : [];
    // The host's tags may list them without brackets: `{% materialization view, adapter='x' %}`.
    while (tag !== 'macro' && cursor.skip(',')) parameters.push(this.parameter());
    const callable = this.callable(opening, name, parameters);
    return {
      kind: 'definition',
      tag,
      callable,
      at,
      end: cursor.source.text.indexOf('%}', cursor.token.at) + 2,
    };
  }

  private parameters(): Parameter[] {
    return this.cursor.list(')', () => this.parameter());
  }

  private parameter(): Parameter {
    const { cursor } = this;
    return { name: cursor.name(), fallback: cursor.skip('=') ? parseExpression(cursor) : undefined };
  }

  private callable(opening: Opening, name: string, parameters: readonly Parameter[]): Callable {
    const { cursor } = this;
    const outer = cursor.mentions;
    const mentions = (cursor.mentions = new Set());
    const body = this.withLoop(false, () => this.lastSection(opening));
    for (const mention of mentions) outer.add(mention);
    cursor.mentions = outer;
    return { name, parameters, mentions, body, at: opening.at };
  }
}
