import type { Begin, EndTransaction, SetTransaction } from '../../core/sql';
import { fail } from '../catalog/sql-error';
import { commitDraft } from './ddl';
import { done, type Outcome } from './outcome';
import type { Session } from './session';
import { setVariable } from './settings';
import type { Work } from './transaction';

export function begin(session: Session, { modes }: Begin): Outcome {
  if (session.transaction.status === 'open') {
    session.notify({
      severity: 'WARNING',
      code: '25001',
      message: 'there is already a transaction in progress',
    });
  }
  session.transaction.begin();
  setTransaction(session, { type: 'set-transaction', modes, local: true });
  return done('BEGIN');
}

export function setTransaction(session: Session, { modes, local }: SetTransaction): Outcome {
  const { transaction } = session;
  if (modes.isolation) setVariable(session, 'transaction_isolation', [modes.isolation], local);
  if (modes.access === 'read write' && transaction.readOnly && transaction.hasWork) {
    fail('transaction read-write mode must be set before any query', { code: '25001' });
  }
  if (modes.access) transaction.readOnly = modes.access === 'read only';
  return done('SET');
}

export async function endTransaction(session: Session, { type, chain }: EndTransaction): Promise<Outcome> {
  const { transaction } = session;
  if (chain) fail('AND CHAIN not yet supported', { code: '0A000' });
  if (transaction.status === 'idle') {
    session.notify({ severity: 'WARNING', code: '25P01', message: 'there is no transaction in progress' });
  }
  if (type === 'rollback' || transaction.status === 'failed') {
    transaction.rollback();
    return done('ROLLBACK');
  }
  await transaction.commit();
  return done('COMMIT');
}

export async function commitWork(session: Session, work: Work): Promise<void> {
  switch (work.type) {
    case 'reads':
      return;
    case 'writes':
      await session.environment.engine.modify(work.writes, session.caller(), 'commit');
      return;
    case 'single-statement':
      await work.run();
      return;
    case 'ddl':
      return commitDraft(session, work);
  }
}
