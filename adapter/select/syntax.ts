import { HeadwaterError } from '../../core/errors';

/**
 * Which tests come along with the nodes that they test: those with any parent selected (`eager`), with all
 * (`cautious`), with all selected or upstream of the selection (`buildable`), or none (`empty`).
 */
export const INDIRECT_SELECTIONS = ['eager', 'cautious', 'buildable', 'empty'] as const;
export type IndirectSelection = (typeof INDIRECT_SELECTIONS)[number];

/** One method and value, such as `2+tag:nightly+`. */
export interface Criterion {
  readonly kind: 'criterion';
  /** With its arguments, as in `config.materialized`. */
  readonly method: string;
  readonly value: string;
  /** How many generations to add. */
  readonly parents: number;
  readonly children: number;
  /** `@`: the descendants, and all that they need. */
  readonly childrensParents: boolean;
  readonly indirect?: IndirectSelection | undefined;
}

export interface Combination {
  readonly kind: 'union' | 'intersection' | 'difference';
  readonly parts: readonly Spec[];
  /** How it was typed on the command line. */
  readonly typed?: string;
}

export type Spec = Criterion | Combination;

const CRITERION = /^(@)?(?:(\d*)\+)?(?:([\w.]+):)?(.*?)(?:\+(\d*))?$/s;

export function parseCriterion(text: string): Criterion {
  const [, at, parents, method, value = '', children] = CRITERION.exec(text) ?? [];
  if (at && children !== undefined)
    throw new HeadwaterError(`The selection '${text}' has both @ and a trailing +. Use one of them.`);
  const depth = (digits: string | undefined): number => (digits === '' ? Infinity : Number(digits ?? 0));
  return {
    kind: 'criterion',
    method: method ?? (/[\\/]/.test(value) ? 'path' : /\.(sql|py|csv)$/i.test(value) ? 'file' : 'fqn'),
    value,
    parents: depth(parents),
    children: depth(children),
    childrensParents: at !== undefined,
  };
}

/** The values of `--select` or `--exclude`. Spaces make a union, and commas an intersection. */
export function parseArguments(values: readonly string[]): Combination {
  const words = values.flatMap((value) => value.split(/\s+/)).filter(Boolean);
  return {
    kind: 'union',
    parts: words.map((typed) => ({
      kind: 'intersection',
      parts: typed.split(',').map(parseCriterion),
      typed,
    })),
  };
}
