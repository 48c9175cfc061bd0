// Each model call repeats the history, so reading every prompt of a long trace costs the square of its length.
import { MEGABYTE } from '../../domain/limits.ts';
import { sumOf } from '../../statistics/sum.ts';
import { longTextsOf } from '../spans/long-texts.ts';
import { completionOf, promptOf } from './exchanges.ts';
import { messageKey } from './transcript.ts';
import type { Step } from './tree.ts';

/** Past this, only the first call's prompt is still read. */
const MAX_BYTES_READ = 128 * MEGABYTE;

/** A prompt that is this much longer than the next one has since been shortened. */
const SHORTENED = 1.1;

function undecodedBytes({ span }: Step): number {
  const texts = [span, ...span.events].flatMap(({ attributes }) => [...(longTextsOf(attributes)?.values() ?? [])]);
  return sumOf(texts, (text) => text.bytes);
}

/** Going back from the last call, the calls whose answer no later prompt shows. */
function callsToRead(calls: readonly Step[]): { chosen: Set<Step>; unread: number } {
  const chosen = new Set<Step>();
  const shown = new Map<string, number>();
  let bytesRead = 0;

  function read(call: Step | undefined): void {
    if (!call || chosen.has(call)) return;
    chosen.add(call);
    bytesRead += undecodedBytes(call);
    const counts = new Map<string, number>();
    for (const key of promptOf(call).map(messageKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
    for (const [key, count] of counts) shown.set(key, Math.max(count, shown.get(key) ?? 0));
  }

  let i = calls.length - 1;
  for (; i >= 0 && bytesRead < MAX_BYTES_READ; i--) {
    const [call, next] = [calls[i] as Step, calls[i + 1]];
    const [key = ''] = completionOf(call).map(messageKey);
    const timesShown = shown.get(key) ?? 0;
    shown.set(key, Math.max(0, timesShown - 1));
    if (next && timesShown > 0 && undecodedBytes(call) <= undecodedBytes(next) * SHORTENED) continue;
    // Where the history is a sliding window, only the next call shows what was said between the two.
    read(next);
    read(call);
  }
  read(calls[0]);
  return { chosen, unread: Math.max(0, i) };
}

/**
 * In a trace too long to decode at once, the steps without the model calls that a later prompt repeats.
 * `unread` counts the calls that were left out for the limit alone.
 */
export function withoutRepeatedCalls(steps: readonly Step[]): { distinct: readonly Step[]; unread: number } {
  const calls = steps.filter((step) => step.kind === 'model');
  if (!calls.some((call) => undecodedBytes(call) > 0)) return { distinct: steps, unread: 0 };
  const wrappers = new Set(calls.map((call) => call.modelCall));
  const { chosen: kept, unread } = callsToRead(calls.filter((call) => !wrappers.has(call)));
  // A set visits what is added to it meanwhile, so this reaches the outermost wrapper.
  for (const { modelCall } of kept) if (modelCall) kept.add(modelCall);
  return { distinct: steps.filter((step) => step.kind !== 'model' || kept.has(step)), unread };
}
