import { hash } from 'node:crypto';
import { KeptForms } from '../../core/kept-forms';
import type { Environment } from '../context/environment';
import { trueKeysOf } from '../jinja';
import { type Config, isRecord } from './config';

const kept = new KeptForms<unknown>('render');
const environments = new WeakMap<Environment['macros'], string>();

/**
 * The outcome of rendering a template, from an earlier run if that had the same macros, settings, vars, target and
 * `inputs`. `render` says whether its outcome rests on those alone, and holds no secret. Only then is it kept.
 */
export function keptRender<Outcome>(
  environment: Environment,
  inputs: () => unknown,
  render: () => { readonly outcome: Outcome; readonly mayKeep: boolean },
): Outcome {
  if (!kept.isOpen) return render().outcome;
  const key = JSON.stringify([environmentDigest(environment), inputs()]);
  const known = kept.get(key) as Outcome | undefined;
  if (known !== undefined) return known;
  const { outcome, mayKeep } = render();
  if (mayKeep) kept.set(key, outcome);
  return outcome;
}

/** For a part of the inputs that is large and the same for many templates, or that holds users' values. */
export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value, withWhatJsonLoses), 'base64').slice(0, 22);
}

const configDigests = new WeakMap<Config, string>();

export function configDigest(config: Config): string {
  const digest = configDigests.get(config) ?? digestOf(config);
  configDigests.set(config, digest);
  return digest;
}

function withWhatJsonLoses(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)))
    return { number: String(value) };
  const keys = isRecord(value) && trueKeysOf(value);
  return keys ? { keys, entries: Object.entries(value) } : value;
}

function environmentDigest({ macros, packages, profile, invocation }: Environment): string {
  // These four reach a template only through names that stop its outcome from being kept.
  const { id, startedAt, reporter, args, ...flags } = invocation;
  const digest =
    environments.get(macros) ??
    digestOf([
      [...macros].map(([pkg, defined]) => [pkg, [...defined].map(([name, { source }]) => [name, source])]),
      [...packages.values()].map(({ name, settings }) => [name, settings]),
      profile.visible,
      flags,
    ]);
  environments.set(macros, digest);
  return digest;
}
