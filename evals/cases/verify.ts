// Shows what a case can tell apart: it should fail the run that it was cut from, and an agent that does nothing.
import type { Case } from '../../lib/domain/case.ts';
import { findCandidates, type SourceCandidate } from '../../lib/store/curation/case-sources.ts';
import type { Store } from '../../lib/store/open.ts';
import { parseAssertions } from '../assertions/kinds.ts';
import { mayGoUnmocked } from '../runner/mocks.ts';
import { recordedCalls } from './calls.ts';
import type { Finding } from './findings.ts';
import { type Checkers, grade, idleTurns, type PlayedTurn, recordingOf } from './grade.ts';
import { substitutesAsIn } from './substitutes/substitutes.ts';
import { turnsOf } from './turns.ts';

export interface Verification {
  readonly id: string;
  /** Null where there is no recording, or where only an assertion that could not be checked might fail it. */
  readonly fails_recording: boolean | null;
  readonly fails_idle_agent: boolean | null;
  readonly has_recording: boolean;
  /** It was cut from a failure, and passes its recording. */
  readonly blind: boolean;
  /** Tools that an assertion requires, and that have no mock. */
  readonly unmocked_tools: readonly string[];
  /** Assertions that need a judge, the team's code, or a figure that the recording lacks. */
  readonly unchecked: readonly string[];
}

function recordingFor(content: Case, { trace }: SourceCandidate, key: Buffer): PlayedTurn[] | undefined {
  const { messages } = content.input;
  const turn = content.origin.turn ?? turnsOf(messages).length;
  if (!turnsOf(trace.messages)[turn - 1] || messages.at(-1)?.role !== 'user') return undefined;
  const calls = recordedCalls(trace);
  const substitute = substitutesAsIn(content, key, { trace, calls });
  return recordingOf(trace, calls, turn).map((played) => ({
    ...substitute(played),
    answer: String(substitute(played.answer)),
    latencyMs: played.latencyMs,
  }));
}

function unmockedTools(content: Case): string[] {
  const { tool_mocks } = content.context;
  const assertions = parseAssertions(content);
  // A call that is forbidden needs no mock, whether by name or by a count of zero.
  const forbidden = content.assertions.flatMap(({ tool, count, max }) => ((count ?? max) === 0 ? [tool] : []));
  const named = (Array.isArray(assertions) ? assertions : [])
    .filter(({ kind }) => kind !== 'no_tool_called')
    .flatMap(({ tools = [] }) => tools);
  return [...new Set(named.map(({ tool }) => tool))].filter(
    (tool) => !Object.hasOwn(tool_mocks, tool) && !mayGoUnmocked(content, tool) && !forbidden.includes(tool),
  );
}

/** `source` is the candidate that the case was cut from, if the store has it. */
export async function verifyCase(
  content: Case,
  source: (SourceCandidate & { key: Buffer }) | undefined,
  checkers?: Checkers,
): Promise<Verification> {
  const recording = source && recordingFor(content, source, source.key);
  const recorded = recording && (await grade(content, recording, checkers));
  const idle = await grade(content, idleTurns(content), checkers);
  return {
    id: content.id,
    fails_recording: recorded?.fails ?? null,
    fails_idle_agent: idle.fails,
    has_recording: recording !== undefined,
    blind: recorded?.fails === false && source?.failed === true && !content.origin.sound,
    unmocked_tools: unmockedTools(content),
    unchecked: [...new Set([recorded, idle].flatMap((one) => (one?.fails === null ? one.unchecked : [])))],
  };
}

/** Whole traces are large, so only this many are held at a time. */
const PAGE = 100;

export async function verifyCases(
  store: Store | undefined,
  cases: readonly Case[],
  checkers?: Checkers,
): Promise<Verification[]> {
  // A trace key from another store finds nothing, and rightly so: that store has other pseudonyms.
  const keyOf = ({ origin: { trace_key, trace_id } }: Case): string =>
    trace_key ?? (trace_id && store?.identity.traceKey(trace_id)) ?? '';
  const verified: Verification[] = [];
  for (let start = 0; start < cases.length; start += PAGE) {
    const page = cases.slice(start, start + PAGE);
    const found = store ? await findCandidates(store.database, page.map(keyOf).filter(Boolean)) : [];
    for (const content of page) {
      const source = found.find(({ trace_key }) => trace_key === keyOf(content));
      verified.push(await verifyCase(content, store && source && { ...source, key: store.keys.pseudonym }, checkers));
    }
  }
  return verified;
}

export const BLIND =
  'the recorded failure passes them, so the case would not catch it. Assert what went wrong, cut at another turn, or set origin.sound to true if the agent was right in this one';

export function verificationFindings({ blind, fails_idle_agent, unmocked_tools, unchecked }: Verification): Finding[] {
  const warning = (path: string[], cause: string): Finding => ({ level: 'warning', path, cause });
  const findings: (Finding | false)[] = [
    blind && { level: 'incomplete', path: ['assertions'], cause: BLIND },
    fails_idle_agent === false &&
      warning(
        ['assertions'],
        'an agent that calls nothing and says "ok" passes them; assert something that a right agent must do',
      ),
    ...unmocked_tools.map((tool) =>
      warning(['context', 'tool_mocks'], `${tool} has no mock, so an agent that calls it as asserted gets an error`),
    ),
    unchecked.length > 0 && warning(['assertions'], `could not check ${unchecked.join(', ')}`),
  ];
  return findings.filter((finding) => finding !== false);
}
