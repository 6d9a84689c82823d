import process from 'node:process';
import { setFlagsFromString } from 'node:v8';
import { TestEnvironment } from 'jest-environment-node';

// Each file loads its modules anew, and ends before eager optimizing pays. Other versions of V8 lack these flags.
if (process.versions.v8.startsWith('11.3.'))
  setFlagsFromString('--no-turbo-inlining --interrupt-budget=400000 --semi-space-growth-factor=16');

/** Clears up after a test file's own `afterAll` hooks, which still need its servers and folders. */
export default class Environment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.leftovers = [];
  }

  handleTestEvent({ name, test, hook }, { testTimeout, testNamePattern }) {
    if (name === 'run_start') this.global.testNamePattern = testNamePattern;
    // Time limits are written for the sandbox. A real server takes seconds to start a dataflow.
    if (!process.env.HEADWATER_TEST_URL) return;
    if (name === 'test_fn_start') test.timeout = 10 * (test.timeout ?? testTimeout);
    if (name === 'hook_start') hook.timeout = Math.max(hook.timeout ?? 0, 30 * testTimeout);
  }

  async teardown() {
    for (const clear of this.global.leftovers.reverse()) await clear();
    await super.teardown();
  }
}
