import type { CurationConfig } from '../../lib/config/evals.ts';
import { DAY_MS } from '../../lib/domain/time.ts';
import type { CaseFacts } from '../../lib/store/traces/health.ts';
import { staleCases } from '../datasets/stale.ts';
import type { CaseHealth } from './report.ts';

export const daysSince = (time: string, now: number): number => Math.max(0, now - Date.parse(time)) / DAY_MS;

const AGES = [
  { name: 'under 7 days', from: 0, below: 7 },
  { name: '7 to 29 days', from: 7, below: 30 },
  { name: '30 to 89 days', from: 30, below: 90 },
  { name: '90 to 179 days', from: 90, below: 180 },
  { name: '180 to 364 days', from: 180, below: 365 },
  { name: 'a year or more', from: 365, below: Infinity },
];

/** A case's age counts from when it was labelled. */
export function caseHealth(cases: readonly CaseFacts[], policies: CurationConfig['policies'], now: number): CaseHealth {
  const ages = cases.map(({ labelled_at }) => daysSince(labelled_at, now)).sort((a, b) => a - b);
  const modes = new Map<string, number>();
  for (const { failure_mode } of cases) modes.set(failure_mode, (modes.get(failure_mode) ?? 0) + 1);
  const origins = cases.map(({ id, origin }) => ({ id, origin: JSON.parse(origin) }));
  return {
    total: cases.length,
    median_age_days: ages[Math.floor(ages.length / 2)] ?? null,
    ages: AGES.map(({ name, from, below }) => ({
      name,
      cases: ages.filter((age) => age >= from && age < below).length,
    })),
    stale: staleCases(origins, policies).stale.map(({ id }) => id),
    failure_modes: [...modes]
      .filter(([name]) => name !== '')
      .map(([name, count]) => ({ name, cases: count }))
      .sort((a, b) => b.cases - a.cases),
  };
}
