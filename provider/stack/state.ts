import { existsSync, statSync } from 'node:fs';
import { z } from 'zod';
import { HeadwaterError } from '../../core/errors';
import { isOurs } from './loaded-stack';
import { readJson } from './run';

const stateFile = z.looseObject({
  resources: z.array(z.looseObject({ mode: z.string(), type: z.string() })).default([]),
});

export type State = z.output<typeof stateFile>;

export function parseState(json: unknown, place: string): State {
  const { data } = stateFile.safeParse(json);
  if (!data) throw new HeadwaterError(`${place} is not a Terraform state. Restore it from its backup.`);
  return data;
}

export function readState(path: string): State | undefined {
  return existsSync(path) && statSync(path).size > 0 ? parseState(readJson(path), path) : undefined;
}

export function tracksOurs(state: State | undefined): boolean {
  return state?.resources.some(({ mode, type }) => mode === 'managed' && isOurs(type)) ?? false;
}

/** What other providers made, whose values the configuration may refer to. */
export function withoutOurs(state: State): State {
  return { ...state, resources: state.resources.filter(({ type }) => !isOurs(type)) };
}
