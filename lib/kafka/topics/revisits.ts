import type { Revisit } from '../../domain/flow.ts';
import type { Topic } from '../topic.ts';
import { traceKey } from './checks.ts';

export const REVISITS: Topic<Revisit> = {
  name: 'traces.revisits',
  schema: 'revisit.2',
  key: ({ trace_key }) => trace_key,
  toAvro: ({ trace_key, replay = false }) => ({ trace_key, replay }),
  fromAvro: ({ trace_key, replay }: Revisit) => ({ kind: 'revisit', trace_key: traceKey.parse(trace_key), replay }),
  traceKey: ({ trace_key }) => trace_key,
};
