// What a reviewer reads around a candidate: the signals in it, and the other traces of its conversation.

import { textOf } from '../../lib/domain/conversation.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';
import { type Finding, findSignals, SIGNALS } from '../../lib/signals/signals.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { candidateTexts, type SessionRow, sessionAround } from '../../lib/store/review/thread.ts';

export interface TitledFinding extends Finding {
  readonly title: string;
}

const TITLES = new Map<string, string>(SIGNALS.map(({ name, title }) => [name, title]));

export function titledFindings(trace: TraceRecord): TitledFinding[] {
  return findSignals(trace).map((finding) => ({ ...finding, title: TITLES.get(finding.signal) ?? finding.signal }));
}

export interface ThreadTurn extends SessionRow {
  /** Those that the thread shows nowhere else. Null where the trace is not kept, or too long to show here. */
  readonly messages: readonly Message[] | null;
  /** By their index in `messages`. */
  readonly findings: readonly TitledFinding[];
}

export interface Thread {
  readonly earlier: readonly ThreadTurn[];
  readonly later: readonly ThreadTurn[];
  /** The conversation goes on beyond these. */
  readonly is_cut: boolean;
}

const TURNS_EACH_SIDE = 25;
const MAX_TURN_BYTES = MEGABYTE;

const isPrompt = ({ role }: Message): boolean => role === 'system' || role === 'developer';

/** Many SDKs send the whole history again with each turn. */
function continues(longer: readonly Message[], shorter: readonly Message[]): boolean {
  const isSame = (message: Message, other: Message | undefined): boolean =>
    message.role === other?.role && (isPrompt(message) || textOf(message) === textOf(other));
  return longer.length > shorter.length && shorter.every((message, i) => isSame(message, longer[i]));
}

/** How many of a turn's first messages the reader has from the turn before it, or from the candidate. */
function countRepeated(own: readonly Message[], previous: readonly Message[], candidate: readonly Message[]): number {
  if (continues(candidate, own)) return own.length;
  if (continues(own, previous) && previous.length > 0) return previous.length;
  return Math.max(
    0,
    own.findIndex((message) => !isPrompt(message)),
  );
}

export async function threadOf(database: Database, key: string, candidate: TraceRecord): Promise<Thread> {
  const around = await sessionAround(database, key, TURNS_EACH_SIDE + 1);
  if (around.length < 2) return { earlier: [], later: [], is_cut: false };
  const place = around.findIndex((row) => row.trace_key === key);
  const earlier = around.slice(0, place).slice(-TURNS_EACH_SIDE);
  const later = around.slice(place + 1, place + 1 + TURNS_EACH_SIDE);
  const keys = [...earlier, ...later].map((row) => row.trace_key);
  const texts = await candidateTexts(database, keys, MAX_TURN_BYTES);

  function turnsOf(rows: readonly SessionRow[], before: readonly Message[]): ThreadTurn[] {
    let previous = before;
    return rows.map((row) => {
      const text = texts.get(row.trace_key);
      if (!text) return { ...row, messages: null, findings: [] };
      const trace: TraceRecord = JSON.parse(text);
      const repeated = countRepeated(trace.messages, previous, candidate.messages);
      previous = trace.messages;
      const findings = titledFindings(trace)
        .filter(({ message }) => message >= repeated)
        .map((finding) => ({ ...finding, message: finding.message - repeated }));
      return { ...row, messages: trace.messages.slice(repeated), findings };
    });
  }

  return {
    earlier: turnsOf(earlier, []),
    later: turnsOf(later, candidate.messages),
    is_cut: keys.length + 1 < around.length,
  };
}
