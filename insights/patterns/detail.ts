// One pattern, with examples that differ from each other.
import { textOf, userTurns } from '../../lib/domain/conversation.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { likeness } from '../../lib/similarity/likeness.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Member, textsOf, variedMembers } from '../../lib/store/patterns/describe.ts';
import { listPatterns } from './list.ts';
import { contentWords } from './sentences.ts';
import type { PatternDetail, PatternExample } from './types.ts';

export class NoSuchPatternError extends UsageError {
  constructor() {
    super('No pattern has that id. `goldpan patterns --state all` lists them.');
  }
}

export const MOST_EXAMPLES = 100;
const CONSIDERED = 40;
const LONGEST_TEXT = 500;

/** The first member, and then each time the one least like any so far. The holdout comes last, as it gives no case. */
function mostDifferent(members: readonly Member[], openings: ReadonlyMap<string, string>, wanted: number): Member[] {
  const left = members.map((member) => {
    const { trace_key, topic, prompt_version, model, stratum, holdout } = member;
    const traits = [topic, prompt_version, model, stratum].map((trait, i) => `${i} ${trait}`);
    return {
      member,
      words: new Set([...contentWords(openings.get(trace_key) ?? ''), ...traits]),
      closest: holdout ? 2 : 0,
    };
  });
  const chosen: Member[] = [];
  while (chosen.length < wanted && left.length > 0) {
    const next = left.reduce((best, one) => (one.closest < best.closest ? one : best));
    left.splice(left.indexOf(next), 1);
    chosen.push(next.member);
    for (const one of left) one.closest = Math.max(one.closest, likeness(one.words, next.words));
  }
  return chosen;
}

function exampleOf(
  { cluster_id: _cluster, message: index, ...member }: Member,
  { messages }: TraceRecord,
): PatternExample {
  const message = messages[index];
  const calls = message?.tool_calls?.map((call) => `${call.function?.name}(${call.function?.arguments})`) ?? [];
  const text = message ? [textOf(message), ...calls].filter(Boolean).join('\n').slice(0, LONGEST_TEXT) : '';
  return {
    ...member,
    opening: (userTurns(messages)[0] ?? '').slice(0, LONGEST_TEXT),
    failing_message: message ? { index, role: message.role, text } : null,
  };
}

export async function examplesOf(database: Database, id: string, asked: number): Promise<PatternExample[]> {
  const wanted = Math.min(asked, MOST_EXAMPLES);
  const keysOf = (members: readonly Member[]): string[] => members.map(({ trace_key }) => trace_key);
  const members = await variedMembers(database, id, wanted + CONSIDERED);
  const chosen = mostDifferent(members, await textsOf(database, 'opening', keysOf(members)), wanted);
  const traces = await textsOf(database, 'whole', keysOf(chosen));
  return chosen.flatMap((member) => {
    const trace = traces.get(member.trace_key);
    return trace ? exampleOf(member, JSON.parse(trace)) : [];
  });
}

interface DetailOptions {
  readonly examples?: number | undefined;
  /** As in `listPatterns`. */
  readonly recent?: boolean | undefined;
}

/** The id of a merged pattern gives the pattern that it was merged into. */
export async function patternDetail(
  store: Pick<Store, 'database'>,
  id: string,
  { examples = 6, recent }: DetailOptions = {},
): Promise<PatternDetail> {
  const { patterns, period_seconds } = await listPatterns(store, { id, recent });
  const [pattern] = patterns;
  if (!pattern) throw new NoSuchPatternError();
  return { ...pattern, period_seconds, examples: await examplesOf(store.database, pattern.id, examples) };
}
