import { sortedBy } from '../../core/collections';
import { HeadwaterError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { resultData } from '../artifacts/write';
import { isUnsupportedMacro } from '../builtins';
import type { Compiler } from '../compile/compiler';
import { nodeData } from '../context/node-data';
import { oneAtATime } from '../database/database';
import type { Database } from '../database/database';
import { Tuple, callValue, fromPlain, unsupported } from '../jinja';
import { OPERATION_NAMES } from '../operations';
import { atPlace } from '../problems';
import type { Config } from '../project/config';
import type { LoadedProject } from '../project/load';
import { BUILTIN_PACKAGE } from '../project/macros';
import type { Node, Operation } from '../project/nodes';
import type { NodeResult } from './results';

/** In the order in which they run: as written, and those of packages before the project's own. */
export function hooksOf({ graph, root }: LoadedProject): Operation[] {
  return sortedBy(graph.ofType('operation'), ({ packageName, index }) =>
    [packageName === root.name, packageName, String(index).padStart(6)].join(),
  );
}

/** Runs an `on-run-start` or `on-run-end` hook, which is told of the results so far. */
export function runHook(
  compiler: Compiler,
  database: Database,
  hook: Operation,
  results: readonly NodeResult[],
): void {
  const { graph } = compiler.project;
  const built = results.flatMap(({ node, status }) =>
    status === 'success' && 'columns' in node ? node.relation : [],
  );
  const places = new Map(
    built.map(({ database: name, schema }) => [JSON.stringify([name, schema]), new Tuple([name, schema])]),
  );
  const members = {
    schemas: () => [...new Set(built.map(({ schema }) => schema))],
    database_schemas: () => [...places.values()],
    results: () => {
      const compiled: ReadonlyMap<Node, string> = compiler.compiled;
      return fromPlain(
        results.map((result) => {
          const sql = compiled.get(result.node);
          return {
            ...resultData(result, sql),
            node: { ...nodeData(result.node, graph), compiled_code: sql },
          };
        }),
      );
    },
  };
  const sql = hook.template?.render(compiler.contextOf(hook, oneAtATime(database), { members })) ?? '';
  atPlace(hook.place, hook.when, () => oneAtATime(database).query(sql));
}

/** The macro that `run-operation` means by `name` or `package.name`. */
export function findMacro({ macros, root }: LoadedProject, qualified: string): { pkg: string; name: string } {
  const [name = '', named] = qualified.split('.').reverse();
  const packages = named === undefined ? [root.name, ...[...macros.keys()].reverse()] : [named];
  const namesIn = (pkg: string): string[] => [
    ...(macros.get(pkg)?.keys() ?? []),
    ...(pkg === BUILTIN_PACKAGE ? OPERATION_NAMES : []),
  ];
  const pkg = packages.find((candidate) => namesIn(candidate).includes(name));
  if (pkg !== undefined) return { pkg, name };
  if (isUnsupportedMacro(name)) unsupported(`dbt's macro '${name}'`);
  throw new HeadwaterError(
    `There is no macro '${qualified}' in the project or its packages.${didYouMean(name, packages.flatMap(namesIn))}`,
  );
}

/** `run-operation`: calls `name` or `package.name`. What the macro prints is not sent to the server. */
export function runMacro(compiler: Compiler, database: Database, qualified: string, args: Config): void {
  const { pkg, name } = findMacro(compiler.project, qualified);
  const context = compiler.contextOf(undefined, oneAtATime(database));
  const kwargs = new Map(Object.entries(args).map(([key, value]) => [key, fromPlain(value)]));
  callValue(context.macroIn(pkg, name) ?? context.builtin(name) ?? null, [], kwargs);
}
