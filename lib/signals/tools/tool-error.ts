import { isObject } from '../../domain/json.ts';
import { has } from '../phrases/finder.ts';
import type { Run, Sighting } from '../run.ts';
import { type Failure, failuresOf } from './recovery.ts';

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

/** Well into a conversation, an error is often a rule that says no. The user then talks it over and leaves content. */
function wasSettled({ requests }: Run, { call }: Failure): boolean {
  const last = requests.at(-1);
  return !!last && call.turn > 2 && last.turn > call.turn && has(last.phrases, 'pleased');
}

export function toolError(run: Run): Sighting[] {
  const failures = failuresOf(run);
  if (failures.length === 0) return failedSteps(run);
  return failures.map((failure) => ({
    message: failure.message,
    tool: failure.call.tool,
    isPlain: failure.recoveredAt === Infinity && !wasSettled(run, failure),
  }));
}
