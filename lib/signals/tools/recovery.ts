import { type Call, type Run, succeeded } from '../run.ts';

export interface Failure {
  readonly call: Call;
  /** The index of the message that holds the error. */
  readonly message: number;
  /** The first later message in which the agent got what it was after. Infinity if there is none. */
  readonly recoveredAt: number;
}

/**
 * The calls that failed. The same tool makes up for one by working later, and so does another of its kind: a read for
 * a read, or a change for a change. Telling someone of a change does not make up for it.
 */
export function failuresOf({ calls }: Run): Failure[] {
  if (!calls.some(({ result }) => result?.failed)) return [];
  const failures: Failure[] = [];
  const nextByTool = new Map<string, number>();
  let [nextSuccess, nextChange] = [Infinity, Infinity];
  for (const call of calls.toReversed()) {
    const { tool, kind, message, result } = call;
    if (result?.failed) {
      const other = kind.change ? nextChange : nextSuccess;
      // A call that was made at the same time is no reaction to the error.
      const recoveredAt = Math.min(nextByTool.get(tool) ?? Infinity, other > message ? other : Infinity);
      failures.push({ call, message: result.message, recoveredAt });
    } else if (succeeded(call) && !kind.handsOver) {
      nextByTool.set(tool, message);
      if (kind.change !== 'send' && result?.text !== '') nextSuccess = message;
      if (kind.change && kind.change !== 'send') nextChange = message;
    }
  }
  return failures.reverse();
}
