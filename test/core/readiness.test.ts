import { ingestionHealth } from '../../core/health/health';
import { readinessOf } from '../../core/health/readiness';

const VIEW = {
  ...{ type: 'materialized-view', status: null, error: null, committed: null, staged: null, known: null },
  ...{ hydrated: true, read_frontier: '98000', write_frontier: '99000', now: '100000' },
  ...{ cluster: 'compute', schedule: 'manual', introspects: true, replicas: '2', starved: '0', calm: null },
};
const COLD = { hydrated: null, read_frontier: '98000', write_frontier: '98000' };
const NO_REPLICA = { ...COLD, replicas: null, starved: null };
const TABLE = { type: 'table', status: 'running', hydrated: null };
const DEPLOY = { maxLagSeconds: 10 };

const READY = { state: 'ready' };
const pending = (progress) => ({ state: 'pending', progress });
const stuck = (cause) => ({ state: 'stuck', cause: expect.stringContaining(cause) });

test.each([
  ['a hydrated view', {}, {}, READY],
  ['a view that is hydrating', { hydrated: false }, {}, pending('hydrating')],
  ['a view on which no replica has reported yet', { hydrated: null }, {}, pending('hydrating')],
  ['a readable view without introspection', { hydrated: null, introspects: false }, {}, READY],
  ['a cold view without introspection', { ...COLD, introspects: null }, {}, pending('hydrating')],
  ['a constant view', { ...COLD, introspects: null, write_frontier: 'Infinity' }, DEPLOY, READY],
  ['a view just within the lag', { write_frontier: '90000' }, DEPLOY, READY],
  ['a view behind', { write_frontier: '89500' }, DEPLOY, pending('11 s behind, where 10 s is allowed')],
  ['a view behind, outside a deploy', { write_frontier: '89500' }, {}, READY],

  ['one sound replica of two', { hydrated: false, starved: '1', calm: '5' }, {}, pending('hydrating')],
  [
    'replicas that are being killed',
    { hydrated: false, starved: '2', calm: '5' },
    {},
    stuck('out of memory'),
  ],
  ['replicas killed hours ago', { hydrated: false, starved: '2', calm: '9000' }, {}, pending('hydrating')],
  [
    'the same in a deploy',
    { starved: '2', calm: '9000' },
    DEPLOY,
    stuck('cluster compute ran out of memory'),
  ],

  ['no replica, for a name that serves', NO_REPLICA, { predecessor: VIEW }, stuck('has no replica')],
  [
    'no replica, for a view that was computed once',
    NO_REPLICA,
    { predecessor: { ...VIEW, replicas: null } },
    stuck('has no replica'),
  ],
  ['no replica, for a name that is as cold', NO_REPLICA, { predecessor: { ...VIEW, ...NO_REPLICA } }, READY],
  ['no replica, for a new input', NO_REPLICA, {}, stuck('has no replica')],
  ['no replica, for a new index', { ...NO_REPLICA, type: 'index' }, {}, READY],
  ['no replica in a deploy', { ...NO_REPLICA, type: 'index' }, DEPLOY, stuck('has no replica')],
  ['a cluster that is off between refreshes', { replicas: null, schedule: 'on-refresh' }, DEPLOY, READY],
  [
    'one that has yet to refresh',
    { ...NO_REPLICA, schedule: 'on-refresh' },
    {},
    pending('cluster compute is off until the first refresh'),
  ],

  ['a snapshot that only the frontier shows', { ...TABLE, committed: false }, {}, READY],
  [
    'a snapshot under way',
    { ...TABLE, write_frontier: '0', staged: '1', known: '3' },
    {},
    pending('snapshot at 1 of 3 rows'),
  ],
  ['a table with no frontier yet', { ...TABLE, write_frontier: null }, {}, pending('snapshot starting')],
  [
    'a snapshot that runs out of memory',
    { ...TABLE, write_frontier: '0', starved: '2', calm: '5' },
    {},
    stuck('out of memory'),
  ],
])('%s', (_, row, wait, readiness) => {
  expect(readinessOf({ ...VIEW, ...row }, { waitedSeconds: 0, ...wait })).toEqual(readiness);
});

test.each(['table was truncated', 'publication "p" does not exist'])(
  'a wait and status agree that "%s" is final',
  (error) => {
    const row = { ...VIEW, ...TABLE, status: 'stalled', error };
    expect([readinessOf(row, { waitedSeconds: 0 }).state, ingestionHealth(row).state]).toEqual([
      'broken',
      'broken',
    ]);
  },
);
