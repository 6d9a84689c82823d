import { Token } from 'cdktf';
import { Construct } from 'constructs';
import { messageOf } from '../../core/errors';
import type { Name } from '../../core/model';
import { parseName } from '../../core/sql';
import type { Block, NestedBlock, Problem } from '../schema';
import { NAMING, NAMING_ITEMS, propName } from '../schema/prop-names';
import { type Plain, isPlain } from '../schema/values';
import type { Named } from './prop-types';

type Path = Problem['path'];

export function isNamed(value: unknown): value is Named {
  return isPlain(value) && Array.isArray(value.nameParts);
}

/** Turns a construct's props into attributes, with literal names in place of constructs. */
export class PropReader {
  /** By the props' own names. */
  readonly problems: Problem[] = [];
  /** The constructs that the props hold. */
  readonly constructs = new Set<Construct>();

  constructor(private readonly database: string) {}

  read(block: Block, props: object, path: Path = []): Plain {
    const attributes: Record<string, unknown> = {};
    const implied: Record<string, unknown> = {};
    const byProp = new Map(settable(block).map((name) => [propName(block, name), name]));
    for (const [prop, value] of Object.entries(props) as [string, unknown][]) {
      const name = byProp.get(prop);
      if (value === undefined) continue;
      if (name === undefined) {
        const message = `is not a prop. The props are ${[...byProp.keys()].join(', ')}`;
        this.problems.push({ path: [...path, prop], message });
      } else if (name in NAMING_ITEMS && (typeof value === 'string' || isNamed(value))) {
        const [item, schema, database] = this.#partsOf(value, [...path, prop]).toReversed();
        attributes[name] = item;
        Object.assign(implied, schema && { schema_name: schema }, database && { database_name: database });
      } else if (name in NAMING && isNamed(value)) {
        const [last, database] = this.#partsOf(value, [...path, prop]).toReversed();
        attributes[name] = last;
        if (name === 'schema_name') implied.database_name = database;
      } else {
        const nested = block.blocks[name];
        attributes[name] = nested
          ? this.#blocks(nested, value, [...path, prop])
          : this.#plain(value, [...path, prop]);
      }
    }
    return { ...this.#defaults(block), ...implied, ...attributes };
  }

  /** Names are spelled out, so that they do not depend on the environment that Terraform runs in. */
  #defaults({ attributes }: Block): Plain {
    const { database_name: database, schema_name: schema } = attributes;
    const namesItem = Object.keys(attributes).some((name) => name in NAMING_ITEMS);
    return {
      ...((database?.default !== undefined || schema?.required) && { database_name: this.database }),
      ...((schema?.default !== undefined || namesItem) && { schema_name: 'public' }),
    };
  }

  #plain(value: unknown, path: Path): unknown {
    if (!Construct.isConstruct(value)) return value;
    this.problems.push({ path, message: 'does not take a construct' });
    return undefined;
  }

  #blocks(block: NestedBlock, value: unknown, path: Path): unknown {
    if (block.single || !Array.isArray(value)) return this.#block(block, value, path);
    return value.map((item, index) => this.#block(block, item, [...path, index]));
  }

  #block(block: NestedBlock, value: unknown, path: Path): unknown {
    if (block.reference && (typeof value === 'string' || isNamed(value))) return this.#reference(value, path);
    if (isNamed(value) && 'secret' in block.blocks) return { secret: this.#reference(value, path) };
    if (typeof value === 'string') return shorthand(block, value);
    if (Construct.isConstruct(value)) return this.#plain(value, path);
    return isPlain(value) && !Token.isUnresolved(value) ? this.read(block, value, path) : value;
  }

  #reference(target: Named | string, path: Path): Plain {
    const [name, schema_name = 'public', database_name = this.database] = this.#partsOf(
      target,
      path,
    ).toReversed();
    return { name, schema_name, database_name };
  }

  #partsOf(target: Named | string, path: Path): Name {
    if (Construct.isConstruct(target)) this.constructs.add(target);
    if (typeof target !== 'string') return target.nameParts;
    try {
      const parts = Token.isUnresolved(target) ? [target] : parseName(target);
      if (parts.length > 3) this.problems.push({ path, message: 'has more than three parts' });
      return parts;
    } catch (error) {
      this.problems.push({
        path,
        message: `is not a name as in SQL (${messageOf(error)}). Put odd parts in double quotes`,
      });
      return [target];
    }
  }
}

function settable(block: Block): string[] {
  const attributes = Object.entries(block.attributes).filter(
    ([, { required, optional }]) => required || optional,
  );
  return [...attributes.map(([name]) => name), ...Object.keys(block.blocks)];
}

function shorthand(block: Block, value: string): Plain {
  if ('secret' in block.blocks && 'text' in block.attributes) return { text: value };
  const required = Object.keys(block.attributes).find((name) => block.attributes[name]?.required);
  return required === undefined ? { [value]: true } : { [required]: value };
}

/** A problem with attributes, in the words of props. */
export function inPropNames(root: Block, { path, message }: Problem): Problem {
  let block = root;
  let single = false;
  const steps = path.flatMap((step): Path => {
    if (typeof step === 'number') return single ? [] : [step];
    const name = propName(block, step);
    single = block.blocks[step]?.single ?? false;
    block = block.blocks[step] ?? block;
    return [name];
  });
  return {
    path: steps,
    message: message.replace(/`(\w+)`/g, (_, name: string) => `\`${propName(block, name)}\``),
  };
}
