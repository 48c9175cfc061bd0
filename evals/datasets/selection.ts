import type { Case } from '../../lib/domain/case.ts';
import type { Job } from '../../lib/domain/dataset.ts';
import { DAY_MS, parseTime } from '../../lib/domain/time.ts';

export interface Selection {
  readonly job: Job;
  readonly tier?: readonly string[] | undefined;
  readonly tag?: readonly string[] | undefined;
  /** The length of a rolling window. */
  readonly days: number;
  /** A folder is a choice already. From the store, a job takes the cases of its own source. */
  readonly fromFolder: boolean;
  /** When the trace of each case happened, as far as the store knows. */
  readonly happened: ReadonlyMap<string, number>;
  /** When the store first had each case complete. */
  readonly labelled: ReadonlyMap<string, number>;
}

function suitsJob({ origin: { source } }: Case, job: Job): boolean {
  const isOwnJob = source === 'adversarial' || source === 'synthetic';
  return job === 'core' || job === 'rolling' ? !isOwnJob : source === job;
}

/** Why a case is not in the dataset, or undefined if it is. */
export function whyLeftOut(content: Case, selection: Selection): 'not_selected' | 'aged_out' | undefined {
  const { job, tier, tag, days, fromFolder, happened, labelled } = selection;
  if (tier && !tier.includes(content.tier)) return 'not_selected';
  if (tag && !tag.some((one) => content.tags.includes(one))) return 'not_selected';
  if (!fromFolder && !suitsJob(content, job)) return 'not_selected';
  if (job !== 'rolling') return undefined;
  const { trace_time = '', reviewed_at = '' } = content.origin;
  // A case that has no trace is as old as its label.
  const time = happened.get(content.id) ?? parseTime(trace_time) ?? parseTime(reviewed_at) ?? labelled.get(content.id);
  return time !== undefined && time < Date.now() - days * DAY_MS ? 'aged_out' : undefined;
}
