import process from 'node:process';
import { TestEnvironment } from 'jest-environment-node';

/** Clears up after a test file's own `afterAll` hooks, which still need its servers and folders. */
export default class Environment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.leftovers = [];
  }

  /** Time limits are written for the sandbox. A real server takes seconds to start a dataflow. */
  handleTestEvent({ name, test, hook }, { testTimeout }) {
    if (!process.env.HEADWATER_TEST_URL) return;
    if (name === 'test_fn_start') test.timeout = 10 * (test.timeout ?? testTimeout);
    if (name === 'hook_start') hook.timeout = Math.max(hook.timeout ?? 0, 30 * testTimeout);
  }

  async teardown() {
    for (const clear of this.global.leftovers.reverse()) await clear();
    await super.teardown();
  }
}
