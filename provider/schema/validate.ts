import type { z } from 'zod';
import { ProjectError } from '../../core/errors';
import { type Block, type Problem, UNKNOWN } from './description';
import { type Plain, isPlain, toPlain } from './values';

const NOUNS: Readonly<Record<string, string>> = {
  string: 'a string',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a single block',
  record: 'a map',
};

/** Never quotes the value, which may be a secret. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'too_small') return `must be at least ${String(issue.minimum)}`;
  if (issue.code === 'too_big') return `must be at most ${String(issue.maximum)}`;
  if (issue.code !== 'invalid_type') return undefined;
  return issue.input === undefined ? 'is required' : `must be ${NOUNS[issue.expected] ?? issue.expected}`;
}

export function holdsUnknown(value: unknown): boolean {
  return value === UNKNOWN || (typeof value === 'object' && Object.values(value ?? {}).some(holdsUnknown));
}

export function problemsOf(shape: z.ZodType, block: Block, values: Plain): Problem[] {
  const plain = toPlain(block, values);
  const issues = shape.safeParse(plain, { error: wording }).error?.issues ?? [];
  return issues
    .filter((issue) => !passesThroughUnknown(plain, issue.path))
    .flatMap((issue): Problem[] => {
      const path = terraformPath(block, issue.path);
      if (issue.code !== 'unrecognized_keys') return [{ path, message: issue.message }];
      return issue.keys.map((key) => ({ path: [...path, key], message: 'is not a known attribute' }));
    });
}

export function parse<Shape extends z.ZodType>(
  shape: Shape,
  block: Block,
  values: Plain,
  origin: string,
): z.output<Shape> {
  const result = shape.safeParse(toPlain(block, values));
  if (result.success) return result.data;
  const problems = problemsOf(shape, block, values).map((problem) => `${origin}: ${formatProblem(problem)}`);
  throw new ProjectError(problems.length > 0 ? problems : [`${origin}: some values are not known yet`]);
}

export function formatProblem({ path, message }: Problem): string {
  const place = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
  return place === '' ? message : `${place.slice(1)}: ${message}`;
}

function passesThroughUnknown(value: unknown, [step, ...rest]: readonly PropertyKey[]): boolean {
  if (value === UNKNOWN) return true;
  if (step === undefined || !(isPlain(value) || Array.isArray(value))) return false;
  return passesThroughUnknown((value as Record<PropertyKey, unknown>)[step], rest);
}

/** Terraform counts a single block as the first of a list. */
function terraformPath(block: Block, [step, ...rest]: readonly PropertyKey[]): (string | number)[] {
  if (step === undefined) return [];
  if (typeof step === 'number') return [step, ...terraformPath(block, rest)];
  const name = String(step);
  const nested = block.blocks[name];
  const position = nested?.single && rest.length > 0 ? [0] : [];
  return [name, ...position, ...terraformPath(nested ?? block, rest)];
}
