import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { errorAt, readYaml } from '../files';
import type { Place } from '../jinja';

/** Renders the Jinja in a value of packages.yml. */
export type Render = (text: string, place: Place) => string;

const SOURCES = ['local', 'git', 'package', 'tarball', 'private'] as const;

/** One entry of packages.yml. */
export interface Requirement {
  readonly kind: (typeof SOURCES)[number];
  /** A path, an address or a name on the hub. Rendered, so it may hold a token. */
  readonly location: string;
  /** The location as the file has it, for messages and the lock. */
  readonly written: string;
  readonly revision: string | undefined;
  readonly subdirectory: string | undefined;
  /** The whole entry, before and after rendering. */
  readonly entry: Readonly<Record<string, unknown>>;
  readonly rendered: Readonly<Record<string, unknown>>;
  readonly place: Place;
}

const PACKAGES_FILE = z.object({ packages: z.array(z.record(z.string(), z.unknown())).nullish() }).nullable();

/** What the project in `folder` asks for. `prefix` goes in front of its files' names in messages. */
export function readRequirements(
  folder: string,
  prefix: string,
  render: Render = (text) => text,
): Requirement[] {
  const [listed = [], alsoListed] = ['packages.yml', 'dependencies.yml']
    .filter((file) => existsSync(join(folder, file)))
    .map((file) => readFile(join(folder, file), prefix + file, render))
    .filter((requirements) => requirements.length > 0);
  if (alsoListed?.[0])
    throw errorAt(
      alsoListed[0].place,
      'packages.yml lists packages too. Keep them all in one of the two files.',
    );
  return listed;
}

function readFile(path: string, file: string, render: Render): Requirement[] {
  const document = readYaml(path, file);
  const parsed = PACKAGES_FILE.safeParse(document.value);
  if (!parsed.success) {
    throw errorAt(
      document.placeOf(parsed.error.issues[0]?.path ?? []),
      "expected 'packages', with a list of entries such as '- local: ../common'",
    );
  }
  return (parsed.data?.packages ?? []).map((entry, index) => {
    const placeOf = (...keys: string[]): Place => document.placeOf(['packages', index, ...keys]);
    const renderAt = (key: string, value: unknown): unknown => {
      if (Array.isArray(value)) return value.map((item) => renderAt(key, item));
      return typeof value === 'string' ? render(value, placeOf(key)) : value;
    };
    const rendered = Object.fromEntries(
      Object.entries(entry).map(([key, value]) => [key, renderAt(key, value)]),
    );
    const text = (key: string): string | undefined => {
      const value = rendered[key] ?? undefined;
      if (value === undefined || typeof value === 'string') return value;
      throw errorAt(placeOf(key), `'${key}' must be text. Put it in quotes.`);
    };
    const kind = SOURCES.find((source) => text(source));
    if (!kind) throw errorAt(placeOf(), "a package needs one of 'local', 'git' or 'package'");
    const written = withoutCredentials(String(entry[kind]));
    return {
      kind,
      location: text(kind) ?? '',
      written,
      revision: text('revision'),
      subdirectory: text('subdirectory'),
      entry,
      rendered,
      place: placeOf(),
    };
  });
}

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/@\n]*@/g, '$1');
}
