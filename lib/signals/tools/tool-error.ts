import { isObject } from '../../domain/json.ts';
import { type Run, type Sighting, wasSettled } from '../run.ts';
import { failuresOf } from './recovery.ts';

/** Steps tell of errors that the messages do not show. A later step of the same kind makes up for one. */
function failedSteps({ trace }: Run): Sighting[] {
  const found: Sighting[] = [];
  const kindsThatWorked = new Set<unknown>();
  for (const step of trace.steps?.filter(isObject).reverse() ?? []) {
    if (!step.error && step.status !== 'error' && step.status !== 'failed') kindsThatWorked.add(step.kind);
    else if (step.kind !== 'model' && trace.messages.length > 0) {
      const tool = typeof step.name === 'string' ? step.name : '';
      found.push({ message: trace.messages.length - 1, tool, isPlain: !kindsThatWorked.has(step.kind) });
    }
  }
  return found;
}

export function toolError(run: Run): Sighting[] {
  const failures = failuresOf(run);
  if (failures.length === 0) return failedSteps(run);
  return failures.map((failure) => ({
    message: failure.message,
    tool: failure.call.tool,
    isPlain: failure.recoveredAt === Infinity && !wasSettled(run, failure.call.turn),
  }));
}
