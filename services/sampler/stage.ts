import { type SamplingConfig, withSuccessRate } from '../../lib/config/pipeline.ts';
import { type Config, statesRates } from '../../lib/config/schema.ts';
import type { SampledTrace, SamplerInput, SealedPart } from '../../lib/domain/flow.ts';
import { ABSORB, drop, type Emit, type Rejection, type Stage } from '../../lib/domain/stage.ts';
import { partId } from '../../lib/store/archive/archive.ts';
import { findCurated, findDecisions, type StoredDecision } from '../../lib/store/archive/arrivals.ts';
import type { Store } from '../../lib/store/open.ts';
import type { CurrentPolicy } from '../../lib/store/policy.ts';
import { filterSettingsOf } from '../../lib/store/privacy/filter.ts';
import { currentConfiguration } from '../../lib/store/state.ts';
import { storedTracePages } from '../../lib/store/traces/traces.ts';
import { type Decided, decideOnWorkers, hasLostParts, type Undecided } from './decide.ts';
import { type Gathered, gather } from './gather.ts';
import { findClashes } from './id-clash.ts';
import { restsOnSignals } from './rules.ts';
import { countOf, feedbackMember, joinSessions, NO_SESSION_PARTS, type Sessions } from './sessions.ts';

const NO_OUTCOME =
  'No trace so far has an outcome, so Goldpan can only guess from signals which ones failed. Set the span attribute goldpan.outcome ' +
  "(or a record's outcome field), send feedback to /api/feedback, or name your own attributes and scores under " +
  '`mapping` in goldpan.yaml.';

/** Tells a team, once, what its agent fails to send. No message holds anything from a trace. */
function createAdvisor(say: (advice: string) => void): (batch: readonly Decided[]) => void {
  const said = new Set<string>();
  let sawOutcome = false;
  return (batch) => {
    sawOutcome ||= batch.some(({ hasOutcome }) => hasOutcome);
    const advice = [...new Set(batch.flatMap(({ contentSetting }) => contentSetting ?? []))].map(
      (setting) =>
        `Traces came without content (no prompts or answers), so they make no candidate. The SDK needs ${setting}.`,
    );
    if (!sawOutcome && batch.some(({ hasOutcome }) => hasOutcome === false)) advice.push(NO_OUTCOME);
    for (const text of advice.filter((one) => !said.has(one))) {
      said.add(text);
      say(text);
    }
  };
}

/** What is known of the traces that are about to be decided. */
interface Known {
  readonly decisions: ReadonlyMap<string, StoredDecision>;
  readonly inHand: ReadonlyMap<string, SealedPart>;
  readonly mayDemote: ReadonlySet<string>;
  /** Undefined until their sessions have been looked up. */
  readonly sessionParts?: Sessions['parts'];
}

/**
 * Archives a batch, then assembles each trace from whatever stands under its key, and decides on the whole.
 * Because it writes before it reads, of two replicas that hold parts of one trace at least one sees both.
 */
export function createSampler(
  { stated, successRate }: Pick<Config, 'stated' | 'successRate'>,
  store: Store,
  policy: CurrentPolicy,
  advise: (advice: string) => void = () => {},
): Stage<SamplerInput, SampledTrace> {
  const { archive, database, keys } = store;
  const advisor = createAdvisor(advise);
  const settingsUnder = filterSettingsOf(store);
  const filterSettings = async () => settingsUnder((await policy()).privacy);

  function demotable(batch: readonly SamplerInput[]): Set<string> {
    const replayed = batch.flatMap((input) => (input.kind === 'revisit' && input.replay ? input.trace_key : []));
    return new Set(statesRates({ stated, successRate }) ? replayed : []);
  }

  async function withHistory(group: readonly Gathered[], known: Known, sampling: SamplingConfig): Promise<Undecided[]> {
    const { decisions, mayDemote, sessionParts } = known;
    const traces = group.map((gathered) => {
      const key = gathered.trace_key;
      const session = sessionParts && (sessionParts.get(key) ?? NO_SESSION_PARTS);
      return { ...gathered, session, earlier: decisions.get(key), mayDemote: mayDemote.has(key) };
    });
    const traceKeys = traces.filter((one) => hasLostParts(one.earlier, one)).map((one) => one.trace_key);
    const stored = new Map<string, Undecided['stored']>();
    for await (const page of traceKeys.length > 0 ? storedTracePages(database, { traceKeys }) : []) {
      for (const row of page) stored.set(row.trace_key, row);
    }
    const mayFall = traces.filter(
      ({ mayDemote, earlier }) => mayDemote || (earlier && restsOnSignals(earlier, sampling)),
    );
    const curated = await findCurated(
      database,
      mayFall.map((one) => one.trace_key),
    );
    return traces.map((one) => ({ ...one, stored: stored.get(one.trace_key), isCurated: curated.has(one.trace_key) }));
  }

  /** A bounded amount at a time. */
  async function* decideAll(traceKeys: readonly string[], known: Known): AsyncGenerator<Decided[]> {
    if (traceKeys.length === 0) return;
    const [{ sampling, mapping }, configuration] = await Promise.all([policy(), currentConfiguration(database)]);
    const rules = { keys, sampling: withSuccessRate(sampling, successRate), mapping, configuration };
    for await (const group of gather({ archive, key: keys.archive }, traceKeys, known.inHand)) {
      yield decideOnWorkers(await withHistory(group, known, sampling), rules);
    }
  }

  /** Decides again on traces from outside the batch, whose conversation the batch has changed. */
  async function revisit(traceKeys: readonly string[], sessions: Sessions, emit: Emit<SampledTrace>): Promise<void> {
    const rated = new Set(sessions.rated);
    const decisions = await findDecisions(database, traceKeys);
    const lacksParts = (key: string): boolean =>
      (decisions.get(key)?.session_parts ?? 0) < countOf(sessions.parts.get(key) ?? NO_SESSION_PARTS);
    const outdated = traceKeys.filter((key) => rated.has(key) || lacksParts(key));
    const known = { decisions, inHand: new Map(), mayDemote: new Set<string>(), sessionParts: sessions.parts };
    for await (const group of decideAll(outdated, known)) {
      await emit(group.flatMap(({ outcome }) => (outcome.kind === 'forward' ? [outcome.value] : [])));
    }
  }

  /** Only the assembled trace says which session it is in. The few whose session bears on them are decided twice. */
  async function decideWithSessions(
    traceKeys: readonly string[],
    feedback: readonly SealedPart[],
    known: Known,
    emit: Emit<SampledTrace> | undefined,
  ): Promise<Map<string, Decided>> {
    const decided = new Map<string, Decided>();
    async function collect(groups: AsyncGenerator<Decided[]>): Promise<void> {
      for await (const group of groups) for (const one of group) decided.set(one.trace_key, one);
    }
    await collect(decideAll(traceKeys, known));
    const turns = [...decided.values()].flatMap(({ member }) => member ?? []);
    const members = [...turns, ...feedback.map((part) => feedbackMember(store, part))];
    const sessions = await joinSessions(store, members, !emit);
    const inSession = traceKeys.filter((key) => sessions.parts.has(key) || known.decisions.get(key)?.session_parts);
    await collect(decideAll(inSession, { ...known, sessionParts: sessions.parts }));
    const others = [...sessions.rated, ...sessions.implicated].filter((key) => !decided.has(key));
    if (emit) await revisit(others, sessions, emit);
    return decided;
  }

  return {
    name: 'sampler',
    async process(batch, emit) {
      const offered = new Map(batch.flatMap((part) => (part.kind === 'revisit' ? [] : [[partId(part), part]])));
      // Rows are read before the archive. If a row then counts more parts than the archive has, those have expired.
      const decisions = await findDecisions(database, [...new Set(batch.map((input) => input.trace_key))]);
      const clashes = await findClashes({ archive, decisions, filterSettings }, [...offered.values()]);
      for (const id of clashes.keys()) offered.delete(id);
      const erased = await archive.append([...offered.values()]);

      const idOf = (input: SamplerInput): string => (input.kind === 'revisit' ? '' : partId(input));
      const clashOf = (input: SamplerInput): Rejection | undefined => clashes.get(idOf(input));
      const isOfTrace = (input: SamplerInput): boolean =>
        input.kind !== 'session_feedback' && !clashOf(input) && !erased.has(idOf(input));
      // A trace comes out once a batch, with the last of its records.
      const lastRecord = new Map(batch.flatMap((input, index) => (isOfTrace(input) ? [[input.trace_key, index]] : [])));
      const feedback = [...offered.values()].filter(
        (part) => part.kind === 'session_feedback' && !erased.has(part.trace_key),
      );
      const known = { decisions, inHand: offered, mayDemote: demotable(batch) };
      const decided = await decideWithSessions([...lastRecord.keys()], feedback, known, emit);
      advisor([...decided.values()]);
      return batch.map((input, index) => {
        if (erased.has(input.trace_key) || erased.has(idOf(input))) return drop('erased');
        const isLast = lastRecord.get(input.trace_key) === index;
        return clashOf(input) ?? ((isLast && decided.get(input.trace_key)?.outcome) || ABSORB);
      });
    },
  };
}
