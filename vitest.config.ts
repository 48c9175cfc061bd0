import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// These suites need more than Node.js, so each has a script of its own.
const SUITES = ['real', 'cluster', 'browser', 'clients'];

// A shell that is set up for a real cluster must not send the tests there.
const NO_CLUSTER = { CLICKHOUSE_URL: '', CLICKHOUSE_PREFIX: '', KAFKA_BROKERS: '', GOLDPAN_KEYS: '' };

// chdb binds one data folder to a process, so every test file gets a process.
const shared = { pool: 'forks', testTimeout: 120_000, hookTimeout: 300_000, env: NO_CLUSTER } as const;

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // The default keeps a core free, which on two cores runs one file at a time.
    maxWorkers: Math.min(4, availableParallelism()),
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: SUITES.map((s) => `test/${s}/**`) } },
      ...SUITES.map((name) => ({
        test: {
          ...shared,
          name,
          include: [`test/${name}/**/*.test.ts`],
          globalSetup: name === 'cluster' ? 'test/cluster/global-setup.ts' : [],
        },
      })),
    ],
  },
});
