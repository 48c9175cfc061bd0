import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf } from '../../lib/domain/collections.ts';
import type { Metrics } from '../../lib/observability/metrics.ts';
import type { Derived } from '../../lib/store/derived.ts';
import type { HealthReport } from './report.ts';

/** Scrapes within this time reuse one report. */
const REUSE_MS = 10_000;
/** How long a scrape waits for the report. A slow store must not block the other metrics of the process. */
const WAIT_MS = 2000;

type Sample = readonly [value: number | null | undefined, ...labelValues: string[]];

interface HealthGauge {
  readonly name: string;
  readonly help: string;
  readonly labels?: readonly string[];
  samples(report: HealthReport): readonly Sample[];
}

const seconds = (time: string | undefined): number | undefined => (time ? Date.parse(time) / 1000 : undefined);

/** No label comes from a trace: datasets are named by a person, and the rest are closed lists. */
const GAUGES: readonly HealthGauge[] = [
  {
    name: 'report_timestamp_seconds',
    help: 'When these figures were computed.',
    samples: (report) => [[seconds(report.generated_at)]],
  },
  {
    name: 'check_failing',
    help: '1 if the check is past its threshold.',
    labels: ['check'],
    samples: ({ checks }) => checks.map(({ name, status }) => [Number(status === 'failing'), name]),
  },
  {
    name: 'funnel',
    help: 'How many reached each step from traces seen to frozen cases.',
    labels: ['step', 'grain'],
    samples: ({ funnel }) => funnel.map(({ count, name, grain }) => [count, name, grain]),
  },
  {
    name: 'sampling_ratio',
    help: 'The share of recent traces that was kept, and the share that the rules intend.',
    labels: ['stratum', 'kind'],
    samples: ({ sampling }) =>
      [...new Set(sampling.map((row) => row.stratum))].flatMap((stratum): Sample[] => {
        const rows = sampling.filter((row) => row.stratum === stratum);
        const seen = sumOf(rows, (row) => row.seen);
        return (['achieved', 'intended'] as const).map((kind) => [
          sumOf(rows, (row) => row[kind] * row.seen) / seen,
          stratum,
          kind,
        ]);
      }),
  },
  {
    name: 'drift_distance',
    help: "From 0 to 1: how far a dataset's latest version is from recent production.",
    labels: ['dataset', 'dimension'],
    samples: ({ datasets }) =>
      datasets.flatMap(({ dataset, drift }) => drift.map((one): Sample => [one.distance, dataset, one.dimension])),
  },
  {
    name: 'dataset_frozen_timestamp_seconds',
    help: "When a dataset's latest version was frozen.",
    labels: ['dataset', 'purpose'],
    samples: ({ datasets }) => datasets.map(({ frozen_at, dataset, job }) => [seconds(frozen_at), dataset, job]),
  },
  {
    name: 'case_median_age_seconds',
    help: 'The median time since a case was labelled.',
    samples: ({ cases: { median_age_days: days } }) => [[days && days * 86_400]],
  },
  {
    name: 'stale_cases',
    help: 'Cases that follow a superseded policy.',
    samples: ({ cases }) => [[cases.stale.length]],
  },
  {
    name: 'top_failure_mode_ratio',
    help: 'The share of cases in the commonest failure mode.',
    samples: ({ cases: { failure_modes, total } }) => failure_modes.slice(0, 1).map(({ cases }) => [cases / total]),
  },
  {
    name: 'filter_hit_ratio',
    help: 'The share of candidates from which the filter removed something, on the last day with any.',
    samples: ({ filter }) => filter.days.slice(-1).map((day) => [day.candidates_with_hits / day.candidates]),
  },
  {
    name: 'audit_timestamp_seconds',
    help: 'When the privacy audit last finished, or 0.',
    samples: ({ audit }) => [[seconds(audit.last?.audited_at) ?? 0]],
  },
  { name: 'audit_findings', help: 'Of the last privacy audit.', samples: ({ audit }) => [[audit.last?.findings]] },
  {
    name: 'failure_ratio',
    help: 'The estimated production failure rate, and the ends of its 95% interval.',
    labels: ['bound'],
    samples: ({ failure_rate }) => (['estimate', 'low', 'high'] as const).map((end) => [failure_rate?.[end], end]),
  },
];

/** Nothing runs between scrapes. If the store fails, the last figures stay and their timestamp grows old. */
export function addHealthMetrics(metrics: Metrics, health: Derived<HealthReport>): void {
  let report: HealthReport | undefined;
  let look: { at: number; done: Promise<unknown> } | undefined;

  async function renew(): Promise<void> {
    report = await health.recent().catch(() => report);
  }

  async function latest(): Promise<HealthReport | undefined> {
    if (!look || Date.now() - look.at >= REUSE_MS) {
      look = { at: Date.now(), done: Promise.race([renew(), sleep(WAIT_MS, undefined, { ref: false })]) };
    }
    await look.done;
    return report;
  }

  for (const { name, help, labels = [], samples } of GAUGES) {
    metrics.gauge(`health_${name}`, help, labels, async (gauge) => {
      const current = await latest();
      gauge.reset();
      // Without this, a gauge that has no labels would claim a value of 0.
      if (labels.length === 0) gauge.remove();
      for (const [value, ...labelValues] of current ? samples(current) : []) {
        if (typeof value === 'number') gauge.labels(...labelValues).set(value);
      }
    });
  }
}
