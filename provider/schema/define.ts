import { z } from 'zod';
import { HeadwaterError, ProjectError, messageOf } from '../../core/errors';
import type { Resource } from '../../core/model/resources';
import { SqlSyntaxError } from '../../core/sql';
import { blockOf } from './block';
import type {
  DeclaredResources,
  Description,
  ModelContext,
  ResourceDescription,
  Values,
} from './description';
import { type Strict, computed, inferred, text, unreadable } from './fields';
import type { Rule } from './rules';
import { holdsUnknown, parse, problemsOf } from './validate';
import { toValues } from './values';

export type { Strict };

export type Attributes<Shape extends z.ZodRawShape> = z.output<Strict<Shape>>;

interface Outline<Shape extends z.ZodRawShape> {
  /** Without `materialize_`. */
  readonly type: string;
  readonly summary: string;
  readonly attributes: Shape;
  readonly rules?: readonly Rule[];
}

interface Mapping<Shape extends z.ZodRawShape, Main extends Resource> {
  readonly kind: Main['kind'];
  /** Tells it from other types of the same kind. */
  readonly accepts?: (resource: Main) => boolean;
  readonly toModel: (
    attributes: Attributes<Shape>,
    context: ModelContext,
  ) => Main | readonly [Main, ...Resource[]];
  readonly fromModel: (resource: Main, parts: readonly Resource[]) => Partial<z.input<Strict<Shape>>>;
  readonly details?: ResourceDescription['details'];
}

export const IDENTITY = {
  id: computed(text('Identifies the resource in the state. It never changes.')),
  region: unreadable(
    inferred(text("The region. It must be the provider's: use one provider alias for each.")),
  ),
};

export function describe<Shape extends z.ZodRawShape>(outline: Outline<Shape>): Description<Strict<Shape>> {
  const shape = z
    .strictObject(outline.attributes)
    .check(...((outline.rules ?? []) as z.core.$ZodCheck<unknown>[]));
  const block = blockOf(shape);
  return {
    type: outline.type,
    summary: outline.summary,
    shape,
    block,
    validate: (config) => problemsOf(shape, block, config),
  };
}

/** Derives all that the plugin, the constructs and the reference need from one account of a resource type. */
export function resource<Shape extends z.ZodRawShape, Kind extends Resource['kind']>(
  account: Outline<Shape> & { readonly kind: Kind } & Mapping<
      NoInfer<Shape>,
      Extract<Resource, { kind: NoInfer<Kind> }>
    >,
): ResourceDescription<Strict<Shape>> {
  const type = `materialize_${account.type}`;
  const fields: Shape = { ...account.attributes, ...IDENTITY };
  const described = describe({ ...account, type, attributes: fields });
  const { block } = described;
  // Rules are about configurations. A state also has computed values, and lacks write-only ones.
  const shape = z.strictObject(described.shape.shape);

  const accepts = (candidate: Resource): candidate is Extract<Resource, { kind: Kind }> =>
    candidate.kind === account.kind &&
    (account.accepts?.(candidate as Extract<Resource, { kind: Kind }>) ?? true);

  /** Returns what is wrong where the mapping finds fault, as with SQL that does not parse. */
  const declare = (values: Values, context: ModelContext): DeclaredResources | string => {
    const attributes = parse(shape, block, values, context.origin ?? type);
    try {
      const declared: Resource | DeclaredResources = account.toModel(attributes, context);
      return 'kind' in declared ? [declared] : declared;
    } catch (error) {
      if (error instanceof HeadwaterError || error instanceof SqlSyntaxError) return messageOf(error);
      throw error;
    }
  };

  return {
    ...described,
    kind: account.kind,
    accepts,
    details: account.details,
    validate(config) {
      const problems = described.validate(config);
      if (problems.length > 0 || holdsUnknown(config)) return problems;
      const declared = declare(config, {});
      return typeof declared === 'string' ? [{ path: [], message: declared }] : [];
    },
    toModel(values, context = {}) {
      const declared = declare(values, context);
      const { origin } = context;
      if (typeof declared === 'string') throw new ProjectError([`${origin ?? type}: ${declared}`]);
      if (origin === undefined) return declared;
      const [main, ...parts] = declared;
      return [{ ...main, origin }, ...parts.map((part) => ({ ...part, origin }))];
    },
    fromModel([main, ...parts]) {
      if (!accepts(main)) throw new HeadwaterError(`${type} cannot stand for this ${main.kind}.`);
      return toValues(block, account.fromModel(main, parts));
    },
  };
}
