import type { Stratum } from '../../domain/trace.ts';
import { SIGNALS } from '../../signals/signals.ts';

const REPORTED: Partial<Record<Stratum, string>> = {
  error: 'It ended in an error',
  negative_feedback: 'It got negative feedback',
  escalated: 'It was escalated',
  failure: 'It was reported as a failure',
  low_confidence: 'The agent reported low confidence',
};

/** What was reported, then the signals, then what the learned model saw. */
export function whyRanked(stratum: Stratum, signals: readonly string[], learned: readonly string[]): string[] {
  const titles = SIGNALS.filter(({ name }) => signals.includes(name)).map(({ title }) => title);
  return [REPORTED[stratum] ?? [], titles, learned].flat();
}
