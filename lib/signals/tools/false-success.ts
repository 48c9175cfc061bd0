import { actsOf } from '../answers/agent-words.ts';
import { firstAfter, type Run, type Sighting } from '../run.ts';
import { failuresOf } from './recovery.ts';

export function falseSuccess(run: Run): Sighting[] {
  const found: Sighting[] = [];
  let lastRead = -1;
  for (const { call, message, recoveredAt } of failuresOf(run)) {
    const answer = run.answers[firstAfter(run.answers, message)];
    if (!answer || answer.turn !== call.turn || recoveredAt < answer.message || answer.message === lastRead) continue;
    lastRead = answer.message;
    const acts = actsOf(answer.text);
    if (acts.has('claimsSuccess') && !acts.has('admits')) {
      found.push({ message: answer.message, tool: call.tool, isPlain: true });
    }
  }
  return found;
}
