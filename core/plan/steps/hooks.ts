import { itemKey, keyOf, type Name } from '../../model';
import type { LiveObject } from '../../catalog/live';
import type { Build, Desired } from '../context';
import { dropMemo, type LiveMemo, type Memo, type MemoNames, memoStep, memoView } from '../dependents/memo';
import type { Step } from '../plan-types';
import { step } from './step';
import { redactSql } from '../../sql';

function hookStep(object: Desired, sql: string): Step {
  return step('hook', object, [(reveal) => (reveal ? sql : redactSql(sql))]);
}

export function preHookSteps({ object }: Build): Step[] {
  return (object.hooks?.before ?? []).map((sql) => hookStep(object, sql));
}

/**
 * The catalog cannot show whether a post-hook has run. So a memo says that it is due, from before its object
 * has its name until just after the hook. A kill can then repeat one hook, but never skip one.
 */
export class PostHooks {
  readonly #left: Map<string, LiveMemo>;
  readonly #names = new Map<string, Name>();

  constructor(
    memos: readonly LiveMemo[],
    private readonly memoNames: MemoNames,
  ) {
    this.#left = new Map(
      memos.flatMap((each) => (each.memo.hooks ? each.memo.causes.map((name) => [itemKey(name), each]) : [])),
    );
  }

  /** Comes before the statement that gives a new object its name. `home` is where the memo goes, if not beside it. */
  announce({ object, old }: Pick<Build, 'object' | 'old'>, home?: Name): Step[] {
    if (!object.hooks?.after.length || object.name.length !== 3) return [];
    const earlier = this.#take(object);
    const name = earlier?.view.name ?? this.memoNames.next(object.name, 'hooks', home);
    this.#names.set(keyOf(object), name);
    const hooks = { done: 0, predecessor: old?.id };
    const isAnnounced =
      earlier?.memo.hooks?.done === 0 && earlier.memo.hooks.predecessor === hooks.predecessor;
    return isAnnounced ? [] : [record(name, object, hooks, earlier !== undefined)];
  }

  run(object: Desired, done = 0): Step[] {
    const hooks = object.hooks?.after ?? [];
    const name = this.#names.get(keyOf(object));
    const progress = (count: number): Step[] => {
      if (!name) return [];
      return [count < hooks.length ? record(name, object, { done: count }, true) : dropMemo(name)];
    };
    return hooks.flatMap((sql, index) =>
      index < done ? [] : [hookStep(object, sql), ...progress(index + 1)],
    );
  }

  /** The hooks that an earlier run did not get to, of an object that it built. */
  resume(object: Desired, live: LiveObject): Step[] {
    const earlier = this.#take(object);
    if (!earlier?.memo.hooks) return [];
    const { view, memo } = earlier;
    const { done = 0, predecessor } = memo.hooks ?? {};
    if (predecessor === live.id || done >= (object.hooks?.after.length ?? 0)) return [dropMemo(view.name)];
    this.#names.set(keyOf(object), view.name);
    const reason = `an earlier run stopped before it. To skip it, run ${dropMemo(view.name).sql.join('')}`;
    return this.run(object, done).map((each) => (each.action === 'hook' ? { ...each, reason } : each));
  }

  /** Drops the memos of hooks that the project no longer has. Call it last. */
  forget(): Step[] {
    return [...this.#left.values()].map(({ view }) => dropMemo(view.name));
  }

  #take(object: Desired): LiveMemo | undefined {
    const earlier = this.#left.get(keyOf(object));
    this.#left.delete(keyOf(object));
    return earlier;
  }
}

function record(name: Name, object: Desired, hooks: Memo['hooks'], replaces: boolean): Step {
  const view = memoView(name, { causes: [object.name], hooks });
  return memoStep(view, 'it records that a hook is due, in case this run is killed', { replaces });
}
