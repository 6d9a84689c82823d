import {
  addressOf,
  type Catalog,
  HeadwaterError,
  isObject,
  type LiveObject,
  plan,
  type Plan,
  planLive,
  type Project,
  readCatalog,
  type Scope,
  type Session,
  StoppedError,
} from '../../core';
import { PrivilegeCheck } from '../../core/plan/checks/privileges/missing';
import { planCutover } from '../../core/plan/strategies/cutover';
import { nameInFlag } from '../import/import';
import { inventoryOf } from '../import/inventory';
import { type PlanOptions, withServer } from '../plan/plan';
import { ACTIVITIES, type Activity, type Diagnosis, type Finding, type Verdict } from './report';
import { clusterFindings, idleClusterWarnings, mixedSyntaxWarnings, poolerFindings } from './server-checks';

export interface DoctorOptions extends PlanOptions {
  /** By default, all of them. */
  readonly for?: readonly Activity[];
  /** Without a project: the databases and schemas to look at, as in SQL. */
  readonly only?: readonly string[];
}

const BUILDS_ON: Partial<Record<Activity, Activity>> = { apply: 'plan', deploy: 'apply', cutover: 'apply' };

/** Says what the role can do with the project, or without one, with all that an import would take. It only reads. */
export function diagnose(options: DoctorOptions): Promise<Diagnosis> {
  const only = (options.only ?? []).map((written) => nameInFlag('--only', written));
  return withServer(options, async ({ session, declared, scope = {} }) => {
    if (declared && only.length > 0)
      throw new HeadwaterError(
        '--only is for a folder with no project. Here, the project says what to look at.',
      );
    const catalog = await readCatalog(session);
    const project = declared?.project ?? inventoryOf(catalog, { only, systemParameters: [] });
    const examination = new Examination(session, catalog, project, scope);

    const asked = options.for ?? ACTIVITIES;
    const verdicts: Verdict[] = [];
    for (const activity of ACTIVITIES.filter((one) => asked.some((wanted) => rests(wanted, one)))) {
      const findings = await findingsOf(() => examination[activity]());
      const blockedBy = verdicts.find(
        (one) => one.activity === BUILDS_ON[activity] && !one.possible,
      )?.activity;
      verdicts.push({ activity, possible: findings.length === 0 && !blockedBy, findings, blockedBy });
    }
    return {
      formatVersion: 1,
      role: catalog.session.role,
      unrestricted: catalog.session.unrestricted,
      subject: declared ? 'project' : 'server',
      objects: project.resources.filter(isObject).length,
      verdicts,
      warnings: [...mixedSyntaxWarnings(catalog), ...idleClusterWarnings(examination.objects, catalog)],
      sql: [...new Set(verdicts.flatMap(({ findings }) => findings.flatMap(({ fix }) => fix ?? [])))],
    };
  });
}

function rests(activity: Activity | undefined, on: Activity): boolean {
  return activity !== undefined && (activity === on || rests(BUILDS_ON[activity], on));
}

/** What would make the activity fail is a finding too. */
async function findingsOf(examine: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await examine();
  } catch (error) {
    if (error instanceof HeadwaterError && !(error instanceof StoppedError))
      return [{ problem: error.message }];
    throw error;
  }
}

/** One method for each activity, to be called in their order. */
class Examination {
  /** The project's objects that are on the server. */
  readonly objects: readonly LiveObject[];
  readonly #privileges: PrivilegeCheck;
  #pending?: Plan;

  constructor(
    private readonly session: Session,
    private readonly catalog: Catalog,
    private readonly project: Project,
    private readonly scope: Scope,
  ) {
    const declared = project.resources
      .filter(isObject)
      .flatMap((object) => catalog.find(addressOf(object)) ?? []);
    const exports = declared.flatMap(({ name, kind }) => (kind === 'source' ? catalog.exportsOf(name) : []));
    this.objects = [...new Set([...declared, ...exports.filter(({ form }) => form === 'subsource')])];
    this.#privileges = new PrivilegeCheck(catalog);
  }

  async plan(): Promise<Finding[]> {
    this.#pending = (await planLive(this.session, this.project, this.scope)).plan;
    return [];
  }

  /** Both the changes that are pending, and any later edit. */
  async apply(): Promise<Finding[]> {
    const pending = this.#pending;
    // The server's own schema and cluster can be built into, but nobody expects to own them.
    const ours = this.objects.filter(({ name, owner }) => name.length === 3 || owner !== 'mz_system');
    return [
      ...(await poolerFindings(this.session)),
      ...this.#privileges.toMaintain(ours),
      ...(pending ? [...this.#privileges.toRun(pending.steps), ...limitFindings(pending)] : []),
    ];
  }

  /** A deploy records itself in a schema of its own, runs tests, and may hold a second copy of every view. */
  deploy(): Finding[] {
    const { catalog, project, scope } = this;
    const database = { namespace: 'database', name: [catalog.session.database] } as const;
    const force = this.objects.filter((live) => 'query' in live).map(({ name }) => name);
    return [
      ...['USAGE', 'CREATE'].flatMap((privilege) => this.#privileges.toHold(privilege, database)),
      ...clusterFindings(this.session, catalog, this.#privileges),
      ...(this.#pending ? limitFindings(plan(project, catalog, { ...scope, force })) : []),
    ];
  }

  cutover(): Finding[] {
    const { catalog } = this;
    const sources = this.objects.filter((live) => live.kind === 'source' && live.syntax === 'legacy');
    if (sources.length === 0) return [];
    const cutover = planCutover(
      'start',
      sources.map(({ name }) => name),
      catalog,
    );
    return [
      ...clusterFindings(this.session, catalog, this.#privileges),
      ...this.#privileges.toRun(cutover.steps),
      ...limitFindings(cutover),
    ];
  }
}

/** Only Materialize's own user may raise a limit, so that is advice, and no fix for an administrator to run. */
function limitFindings({ notes }: Plan): Finding[] {
  return notes.filter(({ code }) => code === 'over-limit').map(({ message }) => ({ problem: message }));
}
