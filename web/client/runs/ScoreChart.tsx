import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceArea, Tooltip, XAxis, YAxis } from 'recharts';
import { datasetLabel } from '../../../evals/runner/reports/explain.ts';
import type { RunSummary } from '../../../lib/domain/run.ts';
import { moment, percent } from '../format.ts';
import { AXIS, GRID, TOOLTIP } from '../ui/chart.ts';
import { Facts } from '../ui/Figures.tsx';
import { passRate, stretchesOf } from './scores.ts';

const LABEL_LENGTH = 18;
/** Of a run's width, the part that its band covers on each side. */
const BAND = 0.46;

const LINE = {
  stroke: 'var(--chart)',
  strokeWidth: 2,
  dot: { r: 3.5, fill: 'var(--chart)', stroke: 'var(--surface)' },
  activeDot: { r: 5, stroke: 'var(--surface)' },
  isAnimationActive: false,
} as const;

function Tip({ run }: { run: RunSummary | undefined }): ReactNode {
  if (!run) return null;
  const facts = {
    Passed: `${run.passed} of ${run.cases} (${percent(passRate(run))})`,
    Errored: run.errored || '',
    System: run.system_version,
    Dataset: datasetLabel(run),
    Judge: run.judge_version,
    Started: moment(run.started_at),
  };
  return (
    <div className="chart-tip">
      <Facts facts={facts} />
    </div>
  );
}

/** `runs` are finished, and oldest first. */
export function ScoreChart({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  const hasOneJudge = new Set(runs.map((run) => run.judge_version)).size === 1;
  const nameOf = (run: RunSummary): string =>
    `${datasetLabel(run)}${hasOneJudge ? '' : `, judge ${run.judge_version}`}`;
  const points = runs.map((run, place) => ({ ...run, place }));
  const stretches = stretchesOf(points).map((stretch) => ({
    first: stretch[0] as (typeof points)[number],
    size: stretch.length,
  }));
  return (
    <LineChart
      responsive
      width="100%"
      height={220}
      data={points}
      margin={{ top: 26, right: 16, left: 8, bottom: 4 }}
      title="Share of cases that pass, by run"
    >
      {stretches.map(({ first, size }) => (
        <ReferenceArea
          key={first.run_id}
          x1={first.place - BAND}
          x2={first.place + size - 1 + BAND}
          fill="var(--line-strong)"
          fillOpacity={0.16}
          label={{ value: size / runs.length >= 0.1 ? nameOf(first) : '', position: 'top', ...AXIS.tick }}
        />
      ))}
      <CartesianGrid {...GRID} />
      <XAxis
        {...AXIS}
        dataKey="place"
        type="number"
        domain={[-0.5, runs.length - 0.5]}
        ticks={points.map(({ place }) => place)}
        tickFormatter={(place) => runs[place]?.system_version.slice(0, LABEL_LENGTH) ?? ''}
      />
      <YAxis {...AXIS} domain={[0, 1]} ticks={[0, 0.25, 0.5, 0.75, 1]} width={44} tickFormatter={percent} />
      <Tooltip {...TOOLTIP} content={({ label }) => <Tip run={runs[Number(label)]} />} />
      {stretches.map(({ first, size }) => (
        <Line
          key={first.run_id}
          {...LINE}
          name={nameOf(first)}
          dataKey={(run: typeof first) =>
            run.place >= first.place && run.place < first.place + size ? passRate(run) : null
          }
        />
      ))}
    </LineChart>
  );
}
