import { clusterToDrop, findMacro, parseMapping, runMacro } from '../../adapter';
import type { Reporter } from '../../adapter';
import {
  ConsentError,
  HeadwaterError,
  apply,
  clusterOf,
  missingConsent,
  planLive,
  readCatalog,
  withSession,
} from '../../core';
import type { Hazard, LiveObject, Resource, Session } from '../../core';
import { reachable } from '../../core/collections';
import type { TargetFlags } from '../project/target';
import { Workspace, targetOf, withDatabase } from './workspace';
import type { DbtOptions } from './workspace';

export interface OperationOptions extends DbtOptions, TargetFlags {
  readonly macro: string;
  /** A mapping in YAML. */
  readonly args?: string;
  readonly allow?: readonly string[];
}

/** `run-operation`. Gives the error that the macro ended with, if any; what keeps it from starting is thrown. */
export async function runDbtOperation(
  options: OperationOptions,
  reporter: Reporter,
): Promise<HeadwaterError | undefined> {
  const args = parseMapping('--args', options.args);
  const workspace = new Workspace('run-operation', options, reporter);
  const { project, artifacts } = workspace;
  const { target, allow } = await targetOf(project, options, reporter);
  const catalog = options.defer ? await withSession(target, (session) => readCatalog(session)) : undefined;
  const compiler = workspace.compilerFor([], catalog);
  const startedAt = new Date();
  let macroId = `macro.${project.root.name}.${options.macro}`;
  let failure: HeadwaterError | undefined;
  try {
    const { pkg, name } = findMacro(project, options.macro);
    macroId = `macro.${pkg}.${name}`;
    if (macroId === 'macro.dbt.drop_cluster' && typeof args.cluster_name === 'string') {
      const cluster = clusterToDrop(args.cluster_name);
      await withSession(target, (session) =>
        emptyCluster(session, cluster, [...allow, ...(options.allow ?? [])]),
      );
    }
    await withDatabase(target, (database) => runMacro(compiler, database, options.macro, args));
  } catch (error) {
    if (!(error instanceof HeadwaterError)) throw error;
    failure = error;
  }
  const outcome = { status: failure ? 'error' : 'success', message: failure?.message } as const;
  artifacts.writeManifest();
  artifacts.writeRunResults([{ ...outcome, macroId, startedAt, endedAt: new Date() }], new Map());
  return failure;
}

/** dbt-materialize drops a cluster with CASCADE. Here each object on it, and each reader of one, needs consent. */
async function emptyCluster(session: Session, cluster: string, allow: readonly string[]): Promise<void> {
  const catalog = await readCatalog(session);
  const runsThere = (live: LiveObject): boolean =>
    live.name.length === 3 && (live.kind === 'unreadable' ? live.cluster : clusterOf(live)) === cluster;
  const going = [...reachable([...catalog.named()].filter(runsThere), ({ name }) => catalog.readersOf(name))];
  if (going.length === 0) return;
  const scope = {
    drop: going.filter(
      (live): live is LiveObject & Resource => live.kind !== 'unreadable' && live.kind !== 'progress',
    ),
  };
  const { plan } = await planLive(session, { resources: [] }, scope);
  const steps = plan.steps.map((step) => {
    const stray: Hazard = { type: 'drops-stray', object: step.name };
    return step.hazards.length > 0 ? step : { ...step, hazards: [stray] };
  });
  const missing = missingConsent({ steps }, allow);
  if (missing.length > 0) throw new ConsentError(missing);
  await apply(session, { resources: [] }, { scope, allow, expect: plan });
}
