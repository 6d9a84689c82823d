import { withSession } from '../../core';
import type { ApplyEvent, Catalog, Note, Session } from '../../core';
import type { ReadOptions } from '../../core/apply/apply';
import { ServerError } from '../../core/client/session';
import { readOnly } from '../database/database';
import { errorAt, isMistake } from '../problems';
import type { DataTest, Node, Operation } from '../project/nodes';
import { storesFailures } from '../resources/declare';
import type { DeclaredNode } from '../resources/declare';
import { applyWave } from './apply-wave';
import { runDataTest } from './data-test';
import { checkAhead, knownAhead, refuseAhead } from './look-ahead';
import { runHook } from './operations';
import { isFailure } from './results';
import type { NodeResult, Outcome } from './results';
import { isBuilt } from './rollout';
import type { Rollout } from './rollout';
import { withRowlessSources } from './rowless-sources';
import { runUnitTest } from './unit-test';

export interface RunSettings extends ReadOptions {
  /** How many data tests run at once. */
  readonly threads: number;
  readonly failFast: boolean;
  /** A test that warns fails. */
  readonly warnError: boolean;
  /** The `on-run-start` and `on-run-end` hooks to run. */
  readonly hooks: readonly Operation[];
  readonly onResult?: (result: NodeResult) => void;
  readonly onEvent?: (event: ApplyEvent) => void;
  readonly signal?: AbortSignal;
}

/** Builds and tests the selected nodes. As in dbt, a failure skips what comes after it and nothing else. */
export class Runner {
  readonly results: NodeResult[] = [];
  readonly notes: Note[] = [];
  readonly #pending: Set<Node>;
  readonly #failed = new Set<Node>();

  constructor(
    private readonly rollout: Rollout,
    private readonly session: Session,
    private readonly settings: RunSettings,
  ) {
    this.#pending = new Set(rollout.nodes);
  }

  async run(): Promise<void> {
    const { rollout, session, settings } = this;
    const known = knownAhead(rollout, settings.hooks.length > 0);
    const hasWork = refuseAhead(rollout, known);
    if (!this.#runHooks('on-run-start')) this.#skip(() => true);
    else if (hasWork)
      for (const [node, message] of await checkAhead(rollout, session, known, settings))
        this.#record(node, { status: 'error', message });
    this.#skipAfterFailures();
    // A hook may have changed the catalog, and so may each wave.
    let justRead = settings.hooks.some(({ when }) => when === 'on-run-start') ? undefined : settings.justRead;
    while (this.#pending.size > 0) {
      const before = this.#pending.size;
      await this.#build(justRead);
      justRead = undefined;
      this.#skipAfterFailures();
      await this.#test();
      this.#skipAfterFailures();
      if (this.#pending.size === before) {
        const message = 'the SQL of this and other models reads in a circle';
        for (const node of this.#pending)
          this.#record(node, { status: 'error', message: errorAt(node.place, message).message });
      }
    }
    this.#runHooks('on-run-end');
  }

  async #build(justRead?: Catalog): Promise<void> {
    const startedAt = new Date();
    const { declarations, errors } = this.rollout.gather(this.#pending);
    for (const [node, { message }] of errors) this.#record(node, { status: 'error', message }, startedAt);
    this.#skipAfterFailures();
    const wave = [...declarations.values()].filter(({ node }) => this.#pending.has(node));
    for (const [node, outcome] of await this.#apply(wave, justRead)) this.#record(node, outcome, startedAt);
  }

  async #apply(wave: readonly DeclaredNode[], justRead?: Catalog): Promise<ReadonlyMap<Node, Outcome>> {
    const { failFast, onEvent, signal } = this.settings;
    const hasSequel = [...this.#pending].filter(isBuilt).length > wave.length;
    const { outcomes, notes } = await applyWave(this.rollout, this.session, wave, {
      hasSequel,
      justRead,
      failFast,
      onEvent,
      signal,
    });
    this.notes.push(...notes);
    return outcomes;
  }

  async #test(): Promise<void> {
    const { project, prerequisites, setting } = this.rollout;
    const ready = [...this.#pending].filter(
      (node) => !isBuilt(node) && !prerequisites.of(node).some((other) => this.#pending.has(other)),
    );
    for (const test of ready.filter((node) => node.resourceType === 'unit_test')) {
      await this.#attempt(test, () =>
        this.rollout.onClusterOf(project.graph.parentsOf(test)[0] ?? test, (database) =>
          runUnitTest(this.rollout, database, test),
        ),
      );
    }
    const tests = ready.filter((node) => node.resourceType === 'test');
    await this.#storeFailures(tests.filter((test) => !setting.locate && storesFailures(project, test)));
    const queue = tests.values();
    const work = async (session: Session): Promise<void> => {
      for (const test of queue) {
        await this.#attempt(test, () =>
          runDataTest(
            project,
            session,
            test,
            setting.compiler.compile(test, readOnly(setting.database)),
            setting.locate,
          ),
        );
      }
    };
    await Promise.all(
      tests.slice(0, this.settings.threads).map(() => withSession(this.session.target, work)),
    );
  }

  async #storeFailures(tests: readonly DataTest[]): Promise<void> {
    const views: DeclaredNode[] = [];
    for (const test of tests) await this.#attempt(test, () => void views.push(this.rollout.declare(test)));
    for (const [test, outcome] of await this.#apply(views))
      if (isFailure(outcome)) this.#record(test, outcome);
  }

  /** Records the outcome of `work`, if it has one. */
  async #attempt(node: Node, work: () => Outcome | undefined | Promise<Outcome>): Promise<void> {
    if (!this.#pending.has(node)) return;
    this.settings.signal?.throwIfAborted();
    const startedAt = new Date();
    try {
      const outcome = await work();
      if (outcome)
        this.#record(
          node,
          outcome.status === 'warn' && this.settings.warnError ? { ...outcome, status: 'fail' } : outcome,
          startedAt,
        );
    } catch (error) {
      if (!isMistake(error)) throw error;
      const { message } = error instanceof ServerError ? errorAt(node.place, error.message) : error;
      this.#record(node, { status: 'error', message }, startedAt);
    }
    if (this.settings.failFast) this.#skipAfterFailures();
  }

  /** Says whether all succeeded. */
  #runHooks(when: Operation['when']): boolean {
    const { compiler, database } = this.rollout.setting;
    const results = this.results.filter(({ node }) => node.resourceType !== 'operation');
    return this.settings.hooks
      .filter((hook) => hook.when === when)
      .every((hook) => {
        const startedAt = new Date();
        try {
          runHook(compiler, database, hook, results);
          this.#report({ node: hook, status: 'success', startedAt, endedAt: new Date() });
          return true;
        } catch (error) {
          if (!isMistake(error)) throw error;
          this.#report({
            node: hook,
            status: 'error',
            message: error.message,
            startedAt,
            endedAt: new Date(),
          });
          return false;
        }
      });
  }

  #skipAfterFailures(): void {
    if (this.#failed.size === 0) return;
    this.#skip(
      (node) =>
        this.settings.failFast ||
        this.rollout.prerequisites.of(node).some((other) => this.#failed.has(other)),
    );
  }

  #skip(isBlocked: (node: Node) => boolean): void {
    for (const node of this.#pending) if (isBlocked(node)) this.#record(node, { status: 'skipped' });
  }

  #record(node: Node, outcome: Outcome, startedAt = new Date()): void {
    if (!this.#pending.delete(node)) return;
    if (isFailure(outcome) || outcome.status === 'skipped') this.#failed.add(node);
    const message = outcome.message && withRowlessSources(this.rollout, node, outcome.message);
    this.#report({ ...outcome, message, node, startedAt, endedAt: new Date() });
  }

  #report(result: NodeResult): void {
    this.results.push(result);
    this.settings.onResult?.(result);
  }
}
