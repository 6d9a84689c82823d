import { z } from 'zod';
import { HeadwaterError, ProjectError } from '../../core/errors';
import { type Values, resourceOfType } from '../schema';
import { type Plain, isPlain } from '../schema/values';
import { aliasOf, chooseAlias } from './aliases';
import { ignoredIn } from './ignored';
import { type Evaluated, isOurs, withDerived } from './loaded-stack';

const body = z.record(z.string(), z.unknown());

/** The parts of cdk.tf.json that matter here. */
export const synthesized = z.object({
  terraform: z.object({ backend: z.record(z.string(), body).optional(), cloud: body.optional() }).default({}),
  provider: z.record(z.string(), z.array(body)).default({}),
  resource: z.record(z.string(), z.record(z.string(), body)).default({}),
  module: body.default({}),
  variable: z.record(z.string(), body).default({}),
  locals: body.default({}),
});

export type Synthesized = z.output<typeof synthesized>;

/** The stack has more than literals, variables and plain references. */
export class NeedsTerraform extends HeadwaterError {
  override name = 'NeedsTerraform';
}

const META_ARGUMENTS = ['//', 'depends_on', 'lifecycle', 'provider', 'provisioner', 'connection', 'alias'];

const REPEATERS = ['count', 'for_each', 'dynamic'];

const TEMPLATE = /\$\$\{|%%\{|%\{[^}]*\}?|\$\{[^}]*\}?/g;

const remark = z.object({ metadata: z.object({ path: z.string() }) });

export function constructPath(resource: Plain | undefined): string | undefined {
  return remark.safeParse(resource?.['//']).data?.metadata.path;
}

/** Evaluates a stack with no Terraform. `hasVariableFiles` says that a variable may be set where we do not look. */
export function evaluateLiterals(
  stack: Synthesized,
  hasVariableFiles: boolean,
  wantedAlias?: string,
): Evaluated {
  const [module] = Object.keys(stack.module);
  if (module !== undefined) throw new NeedsTerraform(`module.${module}: a module may declare anything`);
  const evaluator = new Evaluator(stack, hasVariableFiles);
  const all = Object.entries(stack.resource).flatMap(([type, byName]) =>
    Object.entries(byName).map(([name, resource]) => ({ type, resource, address: `${type}.${name}` })),
  );
  const aliasIn = (resource: Plain): string => aliasOf(resource.provider ?? 'materialize');
  const ours = all.filter(({ type }) => isOurs(type));
  const chosen = chooseAlias(
    ours.map(({ resource }) => aliasIn(resource)),
    wantedAlias,
  );
  const provider = stack.provider.materialize?.find(
    ({ alias }) =>
      chosen.alias === aliasOf(typeof alias === 'string' ? `materialize.${alias}` : 'materialize'),
  );
  return {
    provider: evaluator.body(provider ?? {}, 'provider "materialize"'),
    resources: ours
      .filter(({ resource }) => aliasIn(resource) === chosen.alias)
      .map(({ type, resource, address }) => {
        const origin = constructPath(resource) ?? address;
        return { type, origin, values: evaluator.body(resource, origin), ignored: ignoredIn(resource) };
      }),
    others: all.filter(({ type }) => !isOurs(type)).map(({ address }) => address),
    otherAliases: chosen.others,
  };
}

class Evaluator {
  readonly #open = new Set<string>();

  constructor(
    private readonly stack: Synthesized,
    private readonly hasVariableFiles: boolean,
  ) {}

  body(resource: Plain, place: string): Values {
    const own = Object.entries(resource).filter(([name]) => !META_ARGUMENTS.includes(name));
    return this.#value(Object.fromEntries(own), place) as Values;
  }

  #value(value: unknown, place: string): unknown {
    if (typeof value === 'string') return this.#template(value, place);
    if (Array.isArray(value)) return value.map((item) => this.#value(item, place));
    if (!isPlain(value)) return value;
    const repeater = REPEATERS.find((name) => name in value);
    if (repeater) throw new NeedsTerraform(`${place}: it uses ${repeater}`);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.#template(key, place), this.#value(item, place)]),
    );
  }

  /** A template that is one expression has that expression's type. */
  #template(text: string, place: string): unknown {
    const [first] = text.match(TEMPLATE) ?? [];
    if (first === text && text.startsWith('${')) return this.#expression(text, place);
    return text.replace(TEMPLATE, (part) => {
      if (part === '$${' || part === '%%{') return part.slice(1);
      const value = this.#expression(part, place);
      if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
        return String(value);
      throw new ProjectError([`${place}: ${part} is not a string, so it cannot be part of one`]);
    });
  }

  #expression(written: string, place: string): unknown {
    const [, literal, reference = ''] = /^\$\{\s*(?:"(\$+)"|([\w.-]+))\s*\}$/.exec(written) ?? [];
    if (literal !== undefined) return literal;
    if (this.#open.has(reference)) throw new ProjectError([`${place}: ${reference} refers to itself`]);
    this.#open.add(reference);
    const value = this.#reference(reference.split('.'), place);
    this.#open.delete(reference);
    if (value === undefined) throw new NeedsTerraform(`${place}: it uses ${written}`);
    return value;
  }

  #reference([type = '', name = '', attribute, ...rest]: readonly string[], place: string): unknown {
    if (attribute === undefined && type === 'var') return this.#variable(name, place);
    if (attribute === undefined && type === 'local') return this.#value(this.stack.locals[name], place);
    const [description, resource] = [resourceOfType(type), this.stack.resource[type]?.[name]];
    if (!description || !resource || attribute === undefined || rest.length > 0) return undefined;
    if (attribute in resource && attribute in description.block.attributes)
      return this.#value(resource[attribute], place);
    return withDerived(description, this.body(resource, place))[attribute] ?? undefined;
  }

  #variable(name: string, place: string): unknown {
    const variable = this.stack.variable[name];
    if (!variable || this.hasVariableFiles || 'validation' in variable) return undefined;
    const set = process.env[`TF_VAR_${name}`];
    if (set === undefined && 'default' in variable) return variable.default;
    if (set === undefined)
      throw new ProjectError([`${place}: the variable ${name} has no value. Set TF_VAR_${name}`]);
    return [undefined, 'string', 'number', 'bool'].includes(variable.type as string) ? set : undefined;
  }
}
