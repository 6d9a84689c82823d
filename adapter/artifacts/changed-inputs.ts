import { createHash } from 'node:crypto';
import { z } from 'zod';
import { reachable } from '../../core/collections';
import { varsOf } from '../context/settings';
import { fromPlain, repr } from '../jinja';
import { hookTexts, isRecord } from '../project/config';
import type { Config } from '../project/config';
import type { LoadedProject } from '../project/load';
import { varsNamedIn, wordsIn } from '../project/macro-calls';
import { BUILTIN_PACKAGE } from '../project/macros';
import type { Node } from '../project/nodes';

/** dbt's manifest has no place for vars, so their digests go among the variables of its metadata. */
export const VARS_KEY = 'headwater_vars';

const digestsSchema = z.record(z.string(), z.record(z.string(), z.string()));

/** By package, then by name. A value may be private, so only its digest is kept. */
export function varDigests(project: LoadedProject): z.infer<typeof digestsSchema> {
  const digest = (value: unknown): string =>
    createHash('sha256')
      .update(repr(fromPlain(value)))
      .digest('hex')
      .slice(0, 16);
  return Object.fromEntries(
    [...project.packages.values()].map((pkg) => [
      pkg.name,
      Object.fromEntries(Object.entries(varsOf(project, pkg)).map(([name, value]) => [name, digest(value)])),
    ]),
  );
}

export const recordedVars = z
  .string()
  .transform((text): unknown => JSON.parse(text))
  .pipe(digestsSchema)
  .optional();

const plainName = (name: string): string => name.replace(/^(materialize|postgres|default)__/, '');

/** Finds the nodes whose own text is as it was, but which use a macro or a var that is not. */
export class ChangedInputs {
  /** The code of the macros of each name, in all packages and for all adapters. */
  readonly #sources = new Map<string, string>();
  readonly #words = new Map<string, string[]>();
  readonly #editedMacros = new Set<string>();
  readonly #vars: ReturnType<typeof varDigests>;

  constructor(
    private readonly project: LoadedProject,
    macrosBefore: Readonly<Record<string, Config>>,
    /** Absent from a manifest that dbt wrote. */
    private readonly varsBefore: ReturnType<typeof varDigests> | undefined,
  ) {
    this.#vars = varDigests(project);
    for (const [pkg, definitions] of project.macros) {
      if (pkg === BUILTIN_PACKAGE) continue;
      for (const [name, { source }] of definitions) {
        this.#sources.set(plainName(name), `${this.#sources.get(plainName(name)) ?? ''}\n${source}`);
        if (macrosBefore[`macro.${pkg}.${name}`]?.macro_sql !== source)
          this.#editedMacros.add(plainName(name));
      }
    }
    for (const { package_name: pkg, name } of Object.values(macrosBefore)) {
      const isGone = project.packages.has(String(pkg)) && !project.macros.get(String(pkg))?.has(String(name));
      if (isGone) this.#editedMacros.add(plainName(String(name)));
    }
  }

  usesChangedMacro(node: Node): boolean {
    return (
      this.#editedMacros.size > 0 && [...this.#namesUsedBy(node)].some((name) => this.#editedMacros.has(name))
    );
  }

  usesChangedVar(node: Node): boolean {
    const [before, now = {}] = [this.varsBefore?.[node.packageName], this.#vars[node.packageName]];
    const changed = Object.keys({ ...before, ...now }).filter((name) => before && before[name] !== now[name]);
    if (changed.length === 0) return false;
    const code = [
      this.#codeOf(node),
      ...[...this.#namesUsedBy(node)].map((name) => this.#sources.get(name) ?? ''),
    ];
    return [...('vars' in node ? node.vars : []), ...code.flatMap(varsNamedIn)].some((name) =>
      changed.includes(name),
    );
  }

  #namesUsedBy(node: Node): Set<string> {
    return reachable(wordsIn(this.#codeOf(node)).map(plainName), (name) => {
      const words = this.#words.get(name) ?? wordsIn(this.#sources.get(name) ?? '').map(plainName);
      this.#words.set(name, words);
      return words;
    });
  }

  /** All the Jinja that goes into a node: its code, its settings, a test's arguments, and the text of the vars that it reads. */
  #codeOf(node: Node): string {
    const pkg = this.project.packages.get(node.packageName) ?? this.project.root;
    const vars = varsOf(this.project, pkg);
    return textsIn([
      'code' in node && node.code,
      node.unrenderedConfig,
      ['pre-hook', 'post-hook'].map((kind) => hookTexts(node.config[kind])),
      node.resourceType === 'test' && node.generic?.arguments,
      'vars' in node && node.vars.map((name) => vars[name]),
    ]).join('\n');
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(textsIn) : [];
}
