import type { Config } from '../../lib/config/schema.ts';
import type { RecordPart, SampledTrace, SamplerInput, StoredTrace } from '../../lib/domain/flow.ts';
import { ABSORB, drop, type Outcome, type Rejection, reject, type Stage } from '../../lib/domain/stage.ts';
import { createMapping } from '../../lib/formats/spans/mapping.ts';
import { partId } from '../../lib/store/archive/archive.ts';
import { findCurated, findDecisions, type StoredDecision } from '../../lib/store/archive/arrivals.ts';
import type { Store } from '../../lib/store/open.ts';
import type { CurrentPolicy } from '../../lib/store/policy.ts';
import { filterUnder, flagsOf } from '../../lib/store/privacy/filter.ts';
import { currentConfiguration } from '../../lib/store/state.ts';
import { storedTracePages } from '../../lib/store/traces/traces.ts';
import { createAdvisor } from './advice.ts';
import { clashAmong, findClashes } from './clash.ts';
import { decide, hasLostParts, type Rules } from './decide.ts';
import { gather } from './gather.ts';
import { createSamplingRules, withSuccessRate } from './rules.ts';

/** A message could quote the spans, so the error's name and place stand for it. */
function assemblyFailed(error: unknown): Rejection {
  const { name, stack = '' } = error instanceof Error ? error : new Error();
  const place = /^\s+at .*?([\w-]+\/[\w-]+\.[jt]s:\d+):\d+\)?$/m.exec(stack)?.[1] ?? 'an unknown place';
  return reject(
    'assembly_failed',
    `a fault in Goldpan, not in the spans: ${name} at ${place}. Please report it; \`goldpan rejected retry\` tries again`,
  );
}

/**
 * Archives a batch, then merges each trace with whatever else stands under its key, and decides on the whole.
 * Because it writes before it reads, of two replicas that hold parts of one trace at least one sees both.
 */
export function createSampler(
  { stated, successRate }: Pick<Config, 'stated' | 'successRate'>,
  store: Store,
  policy: CurrentPolicy,
  advise: (advice: string) => void = () => {},
): Stage<SamplerInput, SampledTrace> {
  const { archive, database, identity } = store;
  const advisor = createAdvisor(advise);
  const [currentFlags, filterFor] = [flagsOf(store), filterUnder(store.keys.pseudonym)];
  const currentFilter = async () => filterFor((await policy()).privacy, await currentFlags());
  // A rate that nobody stated takes no candidate out.
  const ratesAreStated = stated.sampling !== undefined || successRate !== undefined;

  async function currentRules(): Promise<Rules> {
    const [{ sampling, mapping }, configuration] = await Promise.all([policy(), currentConfiguration(database)]);
    const judge = createSamplingRules(withSuccessRate(sampling, successRate));
    return { judge, mapping: createMapping(mapping), advisor, identity, configuration };
  }

  async function demotable(batch: readonly SamplerInput[]): Promise<Set<string>> {
    const replayed = batch.flatMap((input) => (input.kind === 'revisit' && input.replay ? input.trace_key : []));
    if (!ratesAreStated || replayed.length === 0) return new Set();
    const curated = await findCurated(database, replayed);
    return new Set(replayed.filter((key) => !curated.has(key)));
  }

  async function loadStored(traceKeys: string[]): Promise<Map<string, StoredTrace>> {
    const stored = new Map<string, StoredTrace>();
    for await (const page of traceKeys.length > 0 ? storedTracePages(database, { traceKeys }) : []) {
      for (const row of page) stored.set(row.trace_key, row);
    }
    return stored;
  }

  async function decideAll(
    batch: readonly SamplerInput[],
    traceKeys: string[],
    inHand: Map<string, RecordPart>,
    decisions: ReadonlyMap<string, StoredDecision>,
  ): Promise<Map<string, Outcome<SampledTrace>>> {
    const [rules, mayDemote] = await Promise.all([currentRules(), demotable(batch)]);
    const ownRecords = new Set(inHand.values());
    const outcomes = new Map<string, Outcome<SampledTrace>>();
    for await (const group of gather(archive, traceKeys, inHand)) {
      const incomplete = group.filter((trace) => hasLostParts(decisions.get(trace.trace_key), trace));
      const stored = await loadStored(incomplete.map((trace) => trace.trace_key));
      for (const gathered of group) {
        const { trace_key: key, records, spans } = gathered;
        // Another replica may have archived a record of another trace at the same moment.
        const own = records.length > 1 ? records.findLast((part) => ownRecords.has(part)) : undefined;
        const clash = own?.kind === 'trace' && (await clashAmong(currentFilter, own, records));
        const history = { earlier: decisions.get(key), stored: stored.get(key), mayDemote: mayDemote.has(key) };
        try {
          outcomes.set(key, clash || decide(gathered, rules, history));
        } catch (error) {
          // Spans may hold anything. Were a fault in reading them to stop the process, it would do so at each restart.
          if (spans.length === 0) throw error;
          outcomes.set(key, assemblyFailed(error));
        }
      }
    }
    advisor.endOfBatch();
    return outcomes;
  }

  function toPart(record: RecordPart) {
    const { kind, payload } = record;
    const user_key = identity.userKey(record.kind === 'trace' ? record.outline.header.user_id : undefined);
    const trace_key = identity.traceKey(record.trace_id);
    return { trace_key, user_key, kind, content_hash: identity.contentHash(payload), payload, record };
  }

  return {
    name: 'sampler',
    async process(batch) {
      const inputs = batch.map((input) => (input.kind === 'revisit' ? input : toPart(input)));
      const offered = [
        ...new Map(inputs.flatMap((part) => (part.kind === 'revisit' ? [] : [[partId(part), part]]))).values(),
      ];
      // Rows are read before the archive, so that a row with more parts than the archive has truly lost some.
      const decisions = await findDecisions(database, [...new Set(inputs.map((input) => input.trace_key))]);
      const clashes = await findClashes({ archive, currentFilter, decisions }, offered);
      const admitted = offered.filter((part) => !clashes.has(partId(part)));
      const erased = await archive.append(admitted);

      const clashOf = (input: (typeof inputs)[number]): Rejection | undefined =>
        input.kind === 'revisit' ? undefined : clashes.get(partId(input));
      // A trace comes out once a batch, with the last of its records.
      const lastRecord = new Map(inputs.flatMap((input, index) => (clashOf(input) ? [] : [[input.trace_key, index]])));
      const inHand = new Map(admitted.map((part) => [partId(part), part.record]));
      const outcomes = await decideAll(batch, [...lastRecord.keys()], inHand, decisions);
      return inputs.map((input, index) => {
        if (erased.has(input.trace_key) || (input.kind === 'feedback' && erased.has(partId(input))))
          return drop('erased');
        return (
          clashOf(input) ?? ((lastRecord.get(input.trace_key) === index && outcomes.get(input.trace_key)) || ABSORB)
        );
      });
    },
  };
}
