import { Rollout, Runner, hooksOf, retirementNotes } from '../../adapter';
import type { Node, NodeResult, Reporter } from '../../adapter';
import { readCatalog, withSession } from '../../core';
import type { ApplyEvent, Note } from '../../core';
import { uniqueBy } from '../../core/collections';
import { policyOf } from './invocation';
import { Workspace, targetOf, withDatabase } from './workspace';
import type { DbtOptions } from './workspace';
import type { TargetFlags } from '../project/target';

const RESOURCE_TYPES = {
  run: ['model'],
  seed: ['seed'],
  test: ['test', 'unit_test'],
  build: ['model', 'seed', 'snapshot', 'test', 'unit_test'],
} satisfies Record<string, Node['resourceType'][]>;

export type RunCommand = keyof typeof RESOURCE_TYPES;

export interface RunOptions extends DbtOptions, TargetFlags {
  readonly allow?: readonly string[];
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

export interface RunReporter extends Reporter {
  readonly onResult?: (result: NodeResult) => void;
  readonly onEvent?: (event: ApplyEvent) => void;
}

export interface RunReport {
  readonly results: readonly NodeResult[];
  readonly notes: readonly Note[];
}

/** `run`, `seed`, `test` and `build`. A node's failure is in its result; only what stops the whole run is thrown. */
export async function runDbt(
  command: RunCommand,
  options: RunOptions,
  reporter: RunReporter,
): Promise<RunReport> {
  const workspace = new Workspace(command, options, reporter);
  const { project, artifacts } = workspace;
  const selected = workspace.select(RESOURCE_TYPES[command]);
  if (selected.length === 0) {
    project.invocation.reporter.warn(
      'Nothing to do: no enabled node of the kind that this command works on is selected.',
      'NothingToDo',
    );
    artifacts.writeManifest();
    artifacts.writeRunResults([], new Map());
    return { results: [], notes: [] };
  }
  const { signal } = options;
  const { failFast = false } = workspace.options;
  const warnError = policyOf(workspace.options).verdictOn('LogTestResult') === 'error';
  const threads = Math.max(1, options.threads ?? Number(project.profile.visible.threads));
  const { target, allow: standing } = await targetOf(project, options, reporter);
  const allow = [...standing, ...(options.allow ?? [])];
  return withSession(target, (session) =>
    withDatabase(target, async (database) => {
      const catalog = await readCatalog(session);
      const compiler = workspace.compilerFor(selected, catalog);
      const rollout = new Rollout({ compiler, database, catalog, allow }, selected);
      const { onResult, onEvent } = reporter;
      const hooks = hooksOf(project);
      const runner = new Runner(rollout, session, {
        threads,
        failFast,
        warnError,
        signal,
        hooks,
        justRead: catalog,
        onResult,
        onEvent,
      });
      try {
        await runner.run();
      } finally {
        const { compiled } = compiler;
        artifacts.writeCompiled(compiled);
        artifacts.writeManifest(compiled);
        // What an interrupted run did not reach is left for `retry`.
        const reached = new Set(runner.results.map(({ node }) => node));
        const now = new Date();
        const left = rollout.nodes
          .filter((node) => !reached.has(node))
          .map((node) => ({ node, status: 'skipped' as const, startedAt: now, endedAt: now }));
        artifacts.writeRunResults([...runner.results, ...left], compiled);
      }
      const notes = uniqueBy([...retirementNotes(rollout), ...runner.notes], (note) => JSON.stringify(note));
      return { results: runner.results, notes };
    }),
  );
}
