import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Overview, TimelineBucket } from '../../../insights/overview/overview.ts';
import type { VersionChange } from '../../../insights/overview/timeline.ts';
import { DAY_MS } from '../../../lib/domain/time.ts';
import { toSearch } from '../api.ts';
import { dateTime, day, integer, percent } from '../format.ts';
import { AXIS, Card, Facts, GRID, TOOLTIP } from '../ui/layout.tsx';

const CLOCK = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' });
const iso = (time: number): string => new Date(time).toISOString();

/** Days are those of UTC. Shorter buckets are named by the reader's clock. */
export const bucketName = (start: number, step: number): string =>
  step >= DAY_MS ? day(iso(start)) : CLOCK.format(start);

const FIELDS = { prompt_version: 'prompt', model: 'model' };
const changeName = ({ field, value }: VersionChange): string => `${FIELDS[field]} ${value}`;

function Tip({ bucket, name }: { bucket: TimelineBucket | undefined; name: string }): ReactNode {
  if (!bucket) return null;
  const { traces, failures, suspects } = bucket;
  const share = (part: number): string => (traces > 0 ? `${integer(part)} (${percent(part / traces)})` : '');
  return (
    <div className="chart-tip">
      <Facts facts={{ From: name, Traces: integer(traces), Failed: share(failures), Suspect: share(suspects) }} />
    </div>
  );
}

const LABEL_LENGTH = 24;
/** A mark is named on the chart only if this share of its width is free to the right. The list below names them all. */
const LABEL_ROOM = 0.2;

function marksOf({ changes, timeline }: Overview): { bucket: number; text: string; isAtEnd: boolean }[] {
  const buckets = [...Map.groupBy(changes, (change) => change.bucket)];
  return buckets.map(([bucket, here], index) => {
    const isAtEnd = bucket / timeline.length > 1 - LABEL_ROOM;
    const neighbour = isAtEnd ? buckets[index - 1] : buckets[index + 1];
    const room = Math.abs((neighbour?.[0] ?? Infinity) - bucket) / timeline.length;
    const [name = '', ...others] = new Set(here.map(changeName));
    const text = `${name.slice(0, LABEL_LENGTH)}${others.length > 0 ? ` +${others.length}` : ''}`;
    return { bucket, isAtEnd, text: room >= (isAtEnd ? 2 : 1) * LABEL_ROOM ? text : '' };
  });
}

/** A version's name, on the top of its line. */
export const versionLabel = (value: string, isAtEnd: boolean) =>
  ({
    value,
    position: 'top',
    textAnchor: isAtEnd ? 'end' : 'start',
    fill: 'var(--text)',
    fontSize: 11,
    fontWeight: 600,
  }) as const;

export const VERSION_LINE = { stroke: 'var(--text)', strokeDasharray: '3 3', position: 'start' } as const;

function Changes({ changes }: { changes: readonly VersionChange[] }): ReactNode {
  if (changes.length === 0) return null;
  return (
    <ul className="changes row wrap muted small" aria-label="Version changes">
      {changes.map((change) => (
        <li key={`${change.agent} ${changeName(change)} ${change.bucket}`} title={dateTime(change.first)}>
          {day(change.first)}: {change.agent} {FIELDS[change.field]} {change.previous} →{' '}
          <Link to={`/traces?${toSearch({ agent: change.agent, [change.field]: change.value })}`}>{change.value}</Link>
        </li>
      ))}
    </ul>
  );
}

export function FailureChart({ overview }: { overview: Overview }): ReactNode {
  const { timeline, step_ms, totals } = overview;
  const navigate = useNavigate();
  const nameOf = (start: number): string => bucketName(start, step_ms);
  const shareOf = (part: 'failures' | 'suspects') => (one: TimelineBucket) => one.traces && one[part] / one.traces;
  function open(index: number): void {
    const start = timeline[index]?.start ?? 0;
    navigate(`/traces?${toSearch({ from: iso(start), to: iso(start + step_ms - 1), sort: 'risk' })}`);
  }
  const bar = {
    stackId: 'rate',
    isAnimationActive: false,
    cursor: 'pointer',
    onClick: (_: unknown, index: number) => open(index),
  };
  const legend = (
    <p className="row wrap small">
      <span className="swatch failed" />
      <span>
        <strong>{percent(totals.failures / totals.traces)}</strong> <span className="muted">known to have failed</span>
      </span>
      <span className="swatch suspected" />
      <span>
        <strong>{percent(totals.suspects / totals.traces)}</strong> <span className="muted">suspect</span>
      </span>
    </p>
  );
  return (
    <Card title="Failure rate" note="Of all traces, whether or not they were kept." actions={legend}>
      <BarChart
        responsive
        width="100%"
        height={200}
        data={[...timeline]}
        maxBarSize={56}
        barCategoryGap="14%"
        margin={{ top: 28, right: 16, left: 4 }}
        title="Share of traces that failed or are suspect, over time"
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="start" tickFormatter={nameOf} minTickGap={32} />
        <YAxis
          {...AXIS}
          width={48}
          tickFormatter={percent}
          domain={totals.failures + totals.suspects > 0 ? [0, 'auto'] : [0, 1]}
        />
        <Tooltip
          {...TOOLTIP}
          cursor={{ fill: 'var(--line)', opacity: 0.5 }}
          content={({ label }) => (
            <Tip bucket={timeline.find(({ start }) => start === label)} name={nameOf(Number(label ?? 0))} />
          )}
        />
        <Bar {...bar} name="Failed" fill="var(--chart-bad)" dataKey={shareOf('failures')} />
        <Bar {...bar} name="Suspect" fill="var(--gold)" dataKey={shareOf('suspects')} />
        {marksOf(overview).map(({ bucket, text, isAtEnd }) => (
          <ReferenceLine
            key={bucket}
            {...VERSION_LINE}
            x={timeline[bucket]?.start}
            label={versionLabel(text, isAtEnd)}
          />
        ))}
      </BarChart>
      <Changes changes={overview.changes} />
    </Card>
  );
}
