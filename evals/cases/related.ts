// Other traces that can help a case: those with the same records, and sound runs of the same request.
import { userTurns } from '../../lib/domain/conversation.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { likeness, stemsIn } from '../../lib/similarity/likeness.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type NearbyTrace, nearbyTraces, type SourceCandidate } from '../../lib/store/curation/case-sources.ts';
import { identifiersIn } from './arguments.ts';
import { type RecordedCall, recordedCalls } from './calls.ts';

export interface Related extends NearbyTrace {
  readonly calls: readonly RecordedCall[];
  readonly isSameCustomer: boolean;
  /** From 0 to 1: how much the two users' words have in common. */
  readonly likeness: number;
}

/** Of the users' words, at or above which two runs count as one request. */
export const SAME_REQUEST = 0.35;

const MOST_SOUGHT = 100;
const READ_OF_A_REQUEST = 4000;

const requestOf = ({ messages }: TraceRecord): string => userTurns(messages).join('\n').slice(0, READ_OF_A_REQUEST);

function mentionedIdentifiers(trace: TraceRecord, calls: readonly RecordedCall[]): Set<string> {
  const typed = requestOf(trace).match(/[#\w][\w#-]*\w/g) ?? [];
  return new Set([...calls.flatMap(({ identifiers }) => identifiers), ...identifiersIn(typed)]);
}

/** The most alike first, and the same customer's before the others. */
export function rankRelated(
  own: Pick<SourceCandidate, 'trace' | 'user_key'>,
  nearby: readonly NearbyTrace[],
): Related[] {
  const words = stemsIn(requestOf(own.trace));
  const records = mentionedIdentifiers(own.trace, recordedCalls(own.trace));
  const related = nearby.map((other): Related => {
    const calls = recordedCalls(other.trace);
    const isSameCustomer =
      own.user_key && other.user_key
        ? own.user_key === other.user_key
        : likeness(records, mentionedIdentifiers(other.trace, calls)) >= 0.3;
    return { ...other, calls, isSameCustomer, likeness: likeness(words, stemsIn(requestOf(other.trace))) };
  });
  return related.sort((a, b) => Number(b.isSameCustomer) - Number(a.isSameCustomer) || b.likeness - a.likeness);
}

/** Never of the holdout. */
export async function findRelated(database: Database, own: SourceCandidate): Promise<Related[]> {
  const calls = recordedCalls(own.trace);
  const inResults = calls.flatMap(({ result }) => identifiersIn(result?.returns));
  const identifiers = [...new Set([...mentionedIdentifiers(own.trace, calls), ...inResults])]
    .filter((identifier) => identifier.length >= 3 && identifier.length <= 64)
    .slice(0, MOST_SOUGHT);
  const nearby = await nearbyTraces(database, own, { identifiers, request: requestOf(own.trace).slice(0, 1000) });
  return rankRelated(own, nearby);
}
