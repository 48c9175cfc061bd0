import type { Candidate, FilteredTrace } from '../../domain/flow.ts';
import { trustFilteredTopic, type Unbranded } from '../../privacy/trust.ts';
import type { Topic } from '../topic.ts';
import { decisionAndFacts, parseTrace, privacyCounts } from './checks.ts';

type AvroRecord = Omit<Unbranded, 'candidate'> & { candidate: (Omit<Candidate, 'trace'> & { trace: string }) | null };

const byTrace = ({ decision }: FilteredTrace): string => decision.trace_key;

function filteredTopic(name: string, key: (trace: FilteredTrace) => string): Topic<FilteredTrace> {
  return {
    name,
    schema: 'filtered-trace',
    key,
    toAvro: ({ candidate, ...rest }) => ({
      ...rest,
      candidate: candidate && { ...candidate, trace: JSON.stringify(candidate.trace) },
    }),
    fromAvro({ candidate, ...rest }: AvroRecord) {
      decisionAndFacts.parse(rest);
      if (candidate) privacyCounts.parse(candidate);
      return trustFilteredTopic({
        ...rest,
        candidate: candidate && { ...candidate, trace: parseTrace(candidate.trace) },
      });
    },
    traceKey: byTrace,
  };
}

/** One replica of dedup sees all the candidates of an agent. Facts alone pass through any. */
export const FILTERED = filteredTopic('traces.filtered', (trace) =>
  trace.candidate ? trace.facts.agent : byTrace(trace),
);

export const DEDUPED = filteredTopic('traces.deduped', byTrace);

export const CHECKED = filteredTopic('traces.checked', byTrace);
