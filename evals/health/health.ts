import { privacyCoverage } from '../../governance/audit/coverage.ts';
import { reviewState } from '../../governance/audit/sample.ts';
import type { CurationConfig } from '../../lib/config/evals.ts';
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { HOUR_MS } from '../../lib/domain/time.ts';
import { STRATA } from '../../lib/domain/trace.ts';
import { binomialTest } from '../../lib/statistics/intervals.ts';
import { listVersions, type VersionSummary } from '../../lib/store/curation/versions.ts';
import { changesOf, type Derived, derived } from '../../lib/store/derived.ts';
import { lastAudit } from '../../lib/store/privacy/audits.ts';
import {
  type CaseFacts,
  type FunnelCounts,
  filterDays,
  funnelCounts,
  intendedMix,
  type RuleCounts,
  readyCaseFacts,
  recentPeriod,
  ruleCounts,
  versionAgents,
  versionMix,
} from '../../lib/store/traces/health.ts';
import { staleCases } from '../cases/policy.ts';
import type { ReviewContext } from '../review/context.ts';
import { drawStatus } from '../review/draw.ts';
import { daysSince, type Measures, nextStep, runChecks } from './checks.ts';
import { driftBetween, totalOf } from './drift.ts';
import type { AuditHealth, CaseHealth, DatasetHealth, FunnelStep, HealthReport, SamplingRow } from './report.ts';

const AGES = [
  { name: 'under 7 days', from: 0, below: 7 },
  { name: '7 to 29 days', from: 7, below: 30 },
  { name: '30 to 89 days', from: 30, below: 90 },
  { name: '90 to 179 days', from: 90, below: 180 },
  { name: '180 to 364 days', from: 180, below: 365 },
  { name: 'a year or more', from: 365, below: Infinity },
];

function balanceBy(fact: 'failure_mode' | 'topic', cases: readonly CaseFacts[]): CaseHealth['topics'] {
  return [...groupBy(cases, (one) => one[fact])]
    .filter(([name]) => name !== '')
    .map(([name, alike]) => ({ name, cases: alike.length }))
    .sort((a, b) => b.cases - a.cases);
}

/** A case's age counts from when it was labelled. */
function caseHealth(cases: readonly CaseFacts[], policies: CurationConfig['policies'], now: number): CaseHealth {
  const ages = cases.map(({ labelled_at }) => daysSince(labelled_at, now)).sort((a, b) => a - b);
  const origins = cases.map(({ id, origin }) => ({ id, origin: JSON.parse(origin) }));
  return {
    total: cases.length,
    median_age_days: ages[Math.floor(ages.length / 2)] ?? null,
    ages: AGES.map(({ name, from, below }) => ({
      name,
      cases: ages.filter((age) => age >= from && age < below).length,
    })),
    stale: staleCases(origins, policies).stale.map(({ id }) => id),
    failure_modes: balanceBy('failure_mode', cases),
    topics: balanceBy('topic', cases),
  };
}

const FILTER_DAYS = 90;
/** The chance that a sampler that works is reported as off. */
const FALSE_ALARMS = 0.0001;
const TABLES_READ = [
  'traces',
  'topic_members',
  'case_revisions',
  'versions',
  'erased_cases',
  'erased_revisions',
  'label_revisions',
  'review_draws',
  'privacy_reviews',
  'privacy_flags',
  'state',
];

function funnelOf(counts: FunnelCounts, candidates: number, cases: number): FunnelStep[] {
  return [
    { name: 'seen', grain: 'trace', count: counts.seen },
    { name: 'sampled', grain: 'trace', count: counts.sampled },
    { name: 'stored', grain: 'candidate', count: candidates },
    { name: 'distinct', grain: 'cluster', count: counts.clusters },
    { name: 'uncovered', grain: 'cluster', count: counts.uncovered },
    { name: 'reviewed', grain: 'candidate', count: counts.labelled },
    { name: 'failed', grain: 'candidate', count: counts.failures },
    { name: 'ready', grain: 'case', count: cases },
    { name: 'frozen', grain: 'case', count: counts.frozen },
  ];
}

function samplingOf(rules: readonly RuleCounts[]): SamplingRow[] {
  return rules
    .map((rule) => ({
      ...rule,
      achieved: rule.kept / rule.seen,
      off: binomialTest(rule.kept, rule.seen, rule.intended) < FALSE_ALARMS / rules.length,
    }))
    .sort((a, b) => STRATA.indexOf(a.stratum) - STRATA.indexOf(b.stratum));
}

/** Adversarial and synthetic sets are not meant to resemble production. The others are held to their own agents. */
async function datasetHealth(
  { database, config: { health } }: ReviewContext,
  summary: VersionSummary,
): Promise<DatasetHealth> {
  const { dataset, version, job, frozen_at, cases } = summary;
  const about = { dataset, version, job, frozen_at, cases };
  const agents = job === 'core' || job === 'rolling' ? await versionAgents(database, summary) : [];
  const period = agents.length > 0 && (await recentPeriod(database, health.recent_days, agents));
  if (!period) return { ...about, compared: 0, drift: [] };
  const [ours, theirs] = [await versionMix(database, summary), await intendedMix(database, period)];
  return { ...about, compared: totalOf(ours), drift: driftBetween(ours, theirs, health.max_drift) };
}

async function auditHealth(review: ReviewContext, now: number): Promise<AuditHealth> {
  const { due, sample } = await reviewState(review.database, (await review.filter()).version, now);
  const leaks = sample.filter(({ verdict, flagged }) => verdict === 'leak' && !flagged);
  return { last: await lastAudit(review.database), reading_due: due, open_leaks: leaks.length };
}

/** One query at a time, which leaves a core for the pages and for ingest. */
async function measure(review: ReviewContext, now: number): Promise<Measures> {
  const { database, config } = review;
  const { candidates } = await review.index.exact();
  const period = await recentPeriod(database, config.health.recent_days);
  const rules = period ? await ruleCounts(database, period) : [];
  const cases = caseHealth(await readyCaseFacts(database), config.curation.policies, now);
  const latest = new Map((await listVersions(database)).map((version) => [version.dataset, version]));
  const datasets: DatasetHealth[] = [];
  for (const version of latest.values()) datasets.push(await datasetHealth(review, version));
  const { stopped_fields, new_fields } = await privacyCoverage(database, undefined, now);
  return {
    generated_at: new Date(now).toISOString(),
    period: period ? { from: period.from, to: period.to, traces: sumOf(rules, (rule) => rule.seen) } : null,
    funnel: funnelOf(await funnelCounts(database), candidates, cases.total),
    sampling: samplingOf(rules),
    datasets,
    cases,
    filter: { days: await filterDays(database, FILTER_DAYS), stopped_fields, new_fields },
    audit: await auditHealth(review, now),
    ...(await drawStatus(review)),
  };
}

export async function healthReport(review: ReviewContext, now: number = Date.now()): Promise<HealthReport> {
  const measures = await measure(review, now);
  const checks = runChecks(measures, review.config);
  return { healthy: checks.every(({ status }) => status !== 'failing'), checks, next: nextStep(measures), ...measures };
}

/** For a server. The report is cached, and computed again on request after a change or in a later hour. */
export function createHealth(review: ReviewContext): Derived<HealthReport> {
  return derived(
    async () => {
      const { stamp, rows } = await changesOf(review.database, TABLES_READ);
      return { stamp: `${stamp} ${Math.floor(Date.now() / HOUR_MS)}`, rows };
    },
    () => healthReport(review),
  );
}
