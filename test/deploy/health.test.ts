import { judgeHealth } from '../../core/apply/health';

const HEALTHY = {
  hydrated: true,
  replicas: '2',
  cluster: 'compute',
  schedule: 'manual',
  starved: null,
  lag: '1',
};
const OFF = { replicas: null, hydrated: null, schedule: 'on-refresh' };

// The sandbox neither lags nor runs out of memory.
test.each([
  [{}, 0, { state: 'ready' }],
  [{ lag: '10' }, 0, { state: 'ready' }],
  [{ lag: null }, 0, { state: 'ready' }],
  [{ lag: '10.5' }, 0, { state: 'pending', progress: '11 s behind, where 10 s is allowed' }],
  [{ hydrated: false }, 0, { state: 'pending', progress: 'hydrating' }],
  [{ starved: '1' }, 0, { state: 'ready' }],
  [
    { starved: '2' },
    0,
    { state: 'stuck', cause: expect.stringContaining('cluster compute ran out of memory') },
  ],
  [{ replicas: null }, 0, { state: 'stuck', cause: 'cluster compute has no replica' }],
  [OFF, 0, { state: 'pending', progress: 'cluster compute is off between refreshes' }],
  [OFF, 10, { state: 'ready' }],
])('%j after %d s is %j', (row, waitedSeconds, readiness) => {
  expect(judgeHealth({ ...HEALTHY, ...row }, { maxLagSeconds: 10, waitedSeconds })).toEqual(readiness);
});
