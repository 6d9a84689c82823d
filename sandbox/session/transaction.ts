import type { Catalog } from '../catalog/catalog';
import { fail } from '../catalog/sql-error';
import type { Bound } from '../engine/row-engine';
import type { Snapshot } from '../engine/snapshots';

export type TransactionStatus = 'idle' | 'open' | 'failed';

/** A transaction does one kind of work, which its first statement decides. */
export type Work =
  /** Until one has read a relation there is no snapshot, and a write may still follow. */
  | { readonly type: 'reads'; readonly snapshot?: Snapshot }
  | { readonly type: 'writes'; readonly writes: Bound[] }
  /** DDL that cannot share a transaction: it has reported success, and runs at `COMMIT`. */
  | { readonly type: 'single-statement'; readonly run: () => Promise<unknown> }
  /** `draft` is the catalog at `position`, with the transaction's changes. */
  | { readonly type: 'ddl'; readonly draft: Catalog; readonly position: number };

/** `read` has a timestamp; `constant` reads no relation. */
type Intent = 'read' | 'constant' | Exclude<Work['type'], 'reads'>;

/** `statement` lasts for one statement, and `batch` for the statements of one simple query. */
type Block = 'statement' | 'batch' | 'explicit' | 'failed';

export interface TransactionEffects {
  commit(work: Work): Promise<void>;
  /** Follows every end, also that of a failed commit. */
  release(work: Work | undefined, action: 'commit' | 'rollback'): void;
}

export class Transaction {
  work?: Work;
  /** Where its reads run, once there has been one. */
  clusterId?: string;
  readOnly = false;
  #block?: Block;

  constructor(private readonly effects: TransactionEffects) {}

  get status(): TransactionStatus {
    if (this.#block === 'failed') return 'failed';
    return this.#block === 'explicit' ? 'open' : 'idle';
  }

  /** Whether other statements may share it. */
  get isBlock(): boolean {
    return this.#block === 'batch' || this.#block === 'explicit';
  }

  get hasWork(): boolean {
    return this.work !== undefined;
  }

  /** Comes before each statement. */
  enter(batched: boolean): void {
    this.#block ??= batched ? 'batch' : 'statement';
  }

  begin(): void {
    this.#block = 'explicit';
  }

  requireNotFailed(): void {
    if (this.#block !== 'failed') return;
    fail('current transaction is aborted, commands ignored until end of transaction block', {
      code: '25P02',
    });
  }

  /** Refuses a statement that does not go with the work so far. */
  admit(intent: Intent): void {
    const { work } = this;
    const isRead = intent === 'read' || intent === 'constant';
    const refuseWrite = (): never => fail('transaction in read-only mode', { code: '25006' });
    if (intent === 'writes' && this.readOnly) refuseWrite();
    switch (work?.type) {
      case undefined:
        return;
      case 'reads':
        if (!isRead && (intent !== 'writes' || work.snapshot)) refuseWrite();
        return;
      case 'writes':
        if (intent !== 'writes' && intent !== 'constant')
          fail('transaction in write-only mode', { code: '25000' });
        return;
      case 'single-statement':
        return fail('this transaction can only execute a single statement', { code: '25000' });
      case 'ddl':
        if (intent === 'ddl') return;
        fail('transactions which modify objects are restricted to just modifying objects', { code: '25000' });
    }
  }

  async commit(): Promise<void> {
    try {
      if (this.work) await this.effects.commit(this.work);
    } catch (error) {
      this.rollback();
      throw error;
    }
    this.#end('commit');
  }

  rollback(): void {
    this.#end('rollback');
  }

  async finishImplicit(): Promise<void> {
    if (this.#block && this.status === 'idle') await this.commit();
  }

  /** After an error: an implicit transaction ends, and an explicit one waits for its client to end it. */
  abort(): void {
    const wasExplicit = this.status !== 'idle';
    this.rollback();
    if (wasExplicit) this.#block = 'failed';
  }

  #end(action: 'commit' | 'rollback'): void {
    this.effects.release(this.work, action);
    this.work = undefined;
    this.clusterId = undefined;
    this.#block = undefined;
    this.readOnly = false;
  }
}
