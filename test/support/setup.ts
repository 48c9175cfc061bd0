// Runs before each test file.
import { afterAll, vi } from 'vitest';
import { cleanUp } from './cleanup.ts';

afterAll(async () => {
  vi.useRealTimers().unstubAllEnvs().restoreAllMocks();
  await cleanUp();
});
