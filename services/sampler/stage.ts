import type { Config } from '../../lib/config/schema.ts';
import { statesRates } from '../../lib/config/schema.ts';
import type { SampledTrace, SamplerInput, SealedPart } from '../../lib/domain/flow.ts';
import { ABSORB, drop, type Outcome, type Rejection, type Stage } from '../../lib/domain/stage.ts';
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
import { withSuccessRate } from './rules.ts';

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

  async function withHistory(
    group: readonly Gathered[],
    decisions: ReadonlyMap<string, StoredDecision>,
    mayDemote: ReadonlySet<string>,
  ): Promise<Undecided[]> {
    const traceKeys = group
      .filter((one) => hasLostParts(decisions.get(one.trace_key), one))
      .map((one) => one.trace_key);
    const stored = new Map<string, Undecided['stored']>();
    for await (const page of traceKeys.length > 0 ? storedTracePages(database, { traceKeys }) : []) {
      for (const row of page) stored.set(row.trace_key, row);
    }
    const mayFall = (key: string): boolean => mayDemote.has(key) || decisions.get(key)?.stratum === 'suspect';
    const curated = await findCurated(database, group.map((one) => one.trace_key).filter(mayFall));
    return group.map((gathered) => {
      const key = gathered.trace_key;
      return {
        ...gathered,
        earlier: decisions.get(key),
        stored: stored.get(key),
        mayDemote: mayDemote.has(key),
        isCurated: curated.has(key),
      };
    });
  }

  async function decideAll(
    batch: readonly SamplerInput[],
    traceKeys: string[],
    inHand: ReadonlyMap<string, SealedPart>,
    decisions: ReadonlyMap<string, StoredDecision>,
  ): Promise<Map<string, Outcome<SampledTrace>>> {
    const [{ sampling, mapping }, configuration] = await Promise.all([policy(), currentConfiguration(database)]);
    const mayDemote = demotable(batch);
    const rules = { keys, sampling: withSuccessRate(sampling, successRate), mapping, configuration };
    const decided: Decided[] = [];
    for await (const group of gather({ archive, key: keys.archive }, traceKeys, inHand)) {
      for (const one of await decideOnWorkers(await withHistory(group, decisions, mayDemote), rules)) decided.push(one);
    }
    advisor(decided);
    return new Map(decided.map(({ trace_key, outcome }) => [trace_key, outcome]));
  }

  return {
    name: 'sampler',
    async process(batch) {
      const offered = new Map(batch.flatMap((part) => (part.kind === 'revisit' ? [] : [[partId(part), part]])));
      // Rows are read before the archive, so that a row with more parts than the archive has truly lost some.
      const decisions = await findDecisions(database, [...new Set(batch.map((input) => input.trace_key))]);
      const clashes = await findClashes({ archive, decisions, filterSettings }, [...offered.values()]);
      for (const id of clashes.keys()) offered.delete(id);
      const erased = await archive.append([...offered.values()]);

      const idOf = (input: SamplerInput): string => (input.kind === 'revisit' ? '' : partId(input));
      const clashOf = (input: SamplerInput): Rejection | undefined => clashes.get(idOf(input));
      // A trace comes out once a batch, with the last of its records.
      const lastRecord = new Map(
        batch.flatMap((input, index) => (clashOf(input) || erased.has(idOf(input)) ? [] : [[input.trace_key, index]])),
      );
      const outcomes = await decideAll(batch, [...lastRecord.keys()], offered, decisions);
      return batch.map((input, index) => {
        if (erased.has(input.trace_key) || erased.has(idOf(input))) return drop('erased');
        return (
          clashOf(input) ?? ((lastRecord.get(input.trace_key) === index && outcomes.get(input.trace_key)) || ABSORB)
        );
      });
    },
  };
}
