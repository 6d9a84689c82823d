import { z } from 'zod';
import { ProjectError } from '../../core/errors';
import { renderYamlValue } from '../builtins';
import { formatPlace, mapRecord, toPlain } from '../jinja';
import type { Globals, Place } from '../jinja';
import { Problems } from '../problems';
import { isRecord } from './config';

export type Path = readonly PropertyKey[];

/** A value of a YAML file, which knows where its parts were written. */
export interface Located<T = unknown> {
  readonly value: T;
  placeOf(path: Path): Place;
}

export function within<T>(parent: Located, path: Path, value: T): Located<T> {
  return { value, placeOf: (rest) => parent.placeOf([...path, ...rest]) };
}

/** Text, or what YAML took for a number, a date or a boolean where text was meant. */
export const scalarText = z
  .custom<{ toString(): string }>(
    (value) => value !== null && value !== undefined && !Array.isArray(value) && !isRecord(value),
    { error: ({ input }) => (input === undefined ? 'this is required' : 'expected text') },
  )
  .transform((value) => value.toString());

export const mapping = z.custom<Record<string, unknown>>(isRecord, { error: 'expected a mapping' });

/** A key with nothing after it counts as absent. */
export function optional<T, Fallback>(schema: z.ZodType<T>, fallback: Fallback): z.ZodType<T | Fallback> {
  return schema.nullish().transform((value) => value ?? fallback);
}

export function check<T>(schema: z.ZodType<T>, located: Located, subject = ''): T {
  const result = schema.safeParse(located.value);
  if (result.success) return result.data;
  throw new ProjectError(
    result.error.issues.map(({ path, message }) => {
      const key = [subject, z.core.toDotPath(path)].filter(Boolean).join(' ');
      const reason = message
        .replace(/^Invalid input: /, '')
        .replace(/.*received undefined$/, 'this is required');
      return `${formatPlace(located.placeOf(path))}: ${key && `${key}: `}${reason}`;
    }),
  );
}

export function hasJinja(text: string): boolean {
  return /\{[{%#]/.test(text);
}

/** Renders the Jinja in every text of the value, except under the keys that are rendered later. */
export function renderYaml(
  located: Located,
  globals: Globals,
  isLate: (path: Path) => boolean = () => false,
): Located {
  const problems = new Problems();
  const render = (value: unknown, path: Path): unknown => {
    if (isLate(path)) return value;
    if (Array.isArray(value)) return value.map((item, index) => render(item, [...path, index]));
    if (isRecord(value)) return mapRecord(value, (item, key) => render(item, [...path, key]));
    if (typeof value !== 'string' || !hasJinja(value)) return value;
    return problems.attempt(() => toPlain(renderYamlValue(value, located.placeOf(path), globals)));
  };
  const rendered = render(located.value, []);
  problems.throwIfAny();
  return within(located, [], rendered);
}

export function isHookKey(key: PropertyKey | undefined): boolean {
  return typeof key === 'string' && /^\+?\s*(pre|post)[-_]hook$/.test(key);
}
