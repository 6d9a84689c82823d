import { TestEnvironment } from 'jest-environment-node';

/** Clears up after a test file's own `afterAll` hooks, which still need its servers and folders. */
export default class Environment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.leftovers = [];
  }

  async teardown() {
    for (const clear of this.global.leftovers.reverse()) await clear();
    await super.teardown();
  }
}
