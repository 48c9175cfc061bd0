import type { SampledTrace } from '../../domain/flow.ts';
import type { Topic } from '../topic.ts';
import { decisionAndFacts, parseTrace, privacyCounts } from './checks.ts';

export const SAMPLED: Topic<SampledTrace> = {
  name: 'traces.sampled',
  schema: 'sampled-trace.2',
  key: ({ decision }) => decision.trace_key,
  toAvro: (sampled) => ({ ...sampled, trace: sampled.trace && JSON.stringify(sampled.trace) }),
  fromAvro(record: Omit<SampledTrace, 'trace'> & { trace: string | null }) {
    decisionAndFacts.parse(record);
    if (record.earlier) privacyCounts.parse({ ...record.earlier, scanned: {} });
    return { ...record, trace: record.trace === null ? null : parseTrace(record.trace) };
  },
  traceKey: ({ decision }) => decision.trace_key,
};
