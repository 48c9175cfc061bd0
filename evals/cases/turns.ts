import { UsageError } from '../../lib/domain/errors.ts';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';

export interface Turn {
  /** From 1. */
  readonly number: number;
  /** The place of the user's message, and of the next one. */
  readonly from: number;
  readonly to: number;
}

export const isPrompt = ({ role }: Message): boolean => role === 'system' || role === 'developer';

/** A turn is one message of the user's, and all that the system did about it. */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const starts = messages.flatMap(({ role }, at) => (role === 'user' ? [at] : []));
  return starts.map((from, i) => ({ number: i + 1, from, to: starts[i + 1] ?? messages.length }));
}

/** The number of the turn that holds a message. What comes before the user's first message counts as turn 1. */
export function turnAt(turns: readonly Turn[], message: number): number {
  return turns.findLast(({ from }) => from <= message)?.number ?? 1;
}

/**
 * By default the last turn that was answered, since a closing "thanks" is not where a run went wrong. After a crash,
 * the very last turn.
 */
export function chooseTurn({ messages, error }: TraceRecord, wanted?: number): Turn {
  const turns = turnsOf(messages);
  const lastAnswered = error ? undefined : turns.findLast(({ from, to }) => to > from + 1);
  const turn = wanted === undefined ? (lastAnswered ?? turns.at(-1)) : turns[wanted - 1];
  if (turn) return turn;
  throw new UsageError(
    turns.length > 0 ? `This trace has the turns 1 to ${turns.length}.` : 'The user says nothing in this trace.',
  );
}
