import { z } from 'zod';
import { number } from '../domain/fields.ts';

export const DEFAULT_RETENTION = { archive_days: 7, candidate_days: 90, result_days: 180 };

const days = number.pipe(z.number().positive().max(36_500));

// No default is filled in here: the store remembers a period, so that a command run without the file deletes nothing early.
export const retentionConfig = z.strictObject({
  archive_days: days.optional().meta({
    description: 'Days from arrival until raw data expires. The store remembers the last value set.',
    default: DEFAULT_RETENTION.archive_days,
  }),
  candidate_days: days.optional().meta({
    description:
      'Days from arrival until a candidate that no case uses expires. The store remembers the last value set.',
    default: DEFAULT_RETENTION.candidate_days,
  }),
  result_days: days.optional().meta({
    description:
      "Days until a run's trials and judgements expire. Its verdicts stay. The store remembers the last value set.",
    default: DEFAULT_RETENTION.result_days,
  }),
});

export type RetentionConfig = z.output<typeof retentionConfig>;
