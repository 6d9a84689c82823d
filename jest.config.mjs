import { availableParallelism } from 'node:os';
import process from 'node:process';

// Only npm needs these, and reading them would double the start-up of every Node that a test starts.
process.env.HEADWATER_TEST_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? '';
delete process.env.NODE_EXTRA_CA_CERTS;

export default {
  roots: ['<rootDir>/test'],
  testEnvironment: '<rootDir>/test/support/environment.mjs',
  testMatch: ['**/*.test.ts'],
  // These write to a real MySQL and Kafka, which the sandbox cannot read.
  testPathIgnorePatterns: process.env.HEADWATER_TEST_URL ? [] : ['<rootDir>/test/real-only/'],
  transform: {
    '\\.[jt]s$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' } }],
  },
  // Node 20 cannot load this package's glue code, which is an ES module.
  transformIgnorePatterns: ['/node_modules/(?!@materializeinc/sql-parser)', '<rootDir>/dist/'],
  // Node's resolution wants an extension in a dynamic import; the source has another one.
  moduleNameMapper: { '^(\\.\\.?/.*)\\.js$': ['$1.js', '$1'] },
  reporters: ['default', '<rootDir>/test/support/count-reporter.mjs'],
  testSequencer: '<rootDir>/test/support/sequencer.mjs',
  // Each file empties a real server for itself. Otherwise one more than the cores, as a file often waits.
  maxWorkers: process.env.HEADWATER_TEST_URL ? 1 : Math.min(availableParallelism() + 1, 8),
  testTimeout: 120_000,
};
