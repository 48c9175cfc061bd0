import { reject } from '../../domain/reasons.ts';
import type { ResultRecord } from '../../domain/run.ts';
import type { Topic } from '../topic.ts';

type Envelope = { [Record in ResultRecord as Record['kind']]: Record['row'] | null };

/** A run keeps to one partition, so its last record is stored after its trials. */
export const RESULTS: Topic<ResultRecord> = {
  name: 'results',
  schema: 'result.2',
  key: ({ row }) => row.run_id,
  toAvro: ({ kind, row }) => ({ run: null, verdict: null, trial: null, [kind]: row }),
  fromAvro({ run, verdict, trial }: Envelope) {
    if (trial) return { kind: 'trial', row: trial };
    if (verdict) return { kind: 'verdict', row: verdict };
    return run ? { kind: 'run', row: run } : reject('invalid_record', 'it holds no run, verdict or trial');
  },
};
