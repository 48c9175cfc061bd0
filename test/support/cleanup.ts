// Test files share a process and its modules, so a hook at the top of a support module would be registered for the
// first file alone. Support code queues its clean-ups here, and setup.ts runs them.

const queue = [];

/** Runs `cleanup` when the current test file ends. The last one added runs first. */
export const afterFile = (cleanup) => void queue.push(cleanup);

export async function cleanUp() {
  while (queue.length > 0) await queue.pop()();
}
