import { z } from 'zod';
import { UNKNOWN } from './description';

export type Rule = z.core.$ZodCheck<object>;

function isSet(value: unknown): boolean {
  return value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0);
}

/**
 * A rule about which of some attributes are set. It runs even when others are invalid, so that all is reported
 * at once. Names in its message are in backquotes, for constructs to respell.
 */
function rule(names: readonly string[], holds: (set: boolean[]) => boolean, message: string): Rule {
  const check = (attributes: object): boolean => {
    const values = names.map((name) => (attributes as Record<string, unknown>)[name]);
    return values.includes(UNKNOWN) || holds(values.map(isSet));
  };
  return z.refine(check, {
    error: message,
    when: ({ value }) => typeof value === 'object' && value !== null,
  });
}

const count = (set: readonly boolean[]): number => set.filter(Boolean).length;

const listed = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');

export const exactlyOne = (...names: string[]): Rule =>
  rule(names, (set) => count(set) === 1, `set exactly one of ${listed(names)}`);

export const atMostOne = (...names: string[]): Rule =>
  rule(names, (set) => count(set) <= 1, `set only one of ${listed(names)}`);

export const atLeastOne = (...names: string[]): Rule =>
  rule(names, (set) => count(set) >= 1, `set at least one of ${listed(names)}`);

export const together = (...names: string[]): Rule =>
  rule(names, (set) => count(set) % names.length === 0, `set all of ${listed(names)}, or none`);

export const needs = (name: string, ...others: string[]): Rule =>
  rule(
    [name, ...others],
    ([set, ...rest]) => !set || rest.every(Boolean),
    `\`${name}\` needs ${listed(others)}`,
  );
