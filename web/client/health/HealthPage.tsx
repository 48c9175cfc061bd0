import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { CaseHealth, Check, HealthReport, SamplingRow } from '../../../evals/health/report.ts';
import { useApi } from '../api.ts';
import { count, day, integer, percent, plural, sentenceCase } from '../format.ts';
import { Card, Meter, Page, Stats } from '../ui/layout.tsx';
import { Badge, Loaded, Notice, Status, WithCode } from '../ui/status.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { DriftCard, FilterHits } from './charts.tsx';
import { FailureRateCard } from './FailureRateCard.tsx';

const CHECK_COLUMNS: readonly Column<Check>[] = [
  { name: 'Check', kind: 'tight', cell: ({ name }) => <strong>{sentenceCase(name)}</strong> },
  { name: 'Status', kind: 'tight', cell: ({ status }) => <Status of={status} /> },
  {
    name: 'Finding',
    cell: ({ summary, next }) => (
      <>
        {summary}{' '}
        <span className="muted">
          <WithCode text={next} />
        </span>
      </>
    ),
  },
];

export function Checks({ checks }: { checks: readonly Check[] }): ReactNode {
  const failing = checks.filter(({ status }) => status === 'failing').length;
  const verdict =
    failing > 0 ? (
      <Badge tone="bad">{count(failing, 'check')} past a threshold</Badge>
    ) : (
      <Badge tone="good">none past a threshold</Badge>
    );
  return (
    <Card title="Checks" actions={verdict}>
      <Table rows={checks} columns={CHECK_COLUMNS} keyOf={({ name }) => name} />
    </Card>
  );
}

const SAMPLING_COLUMNS: readonly Column<SamplingRow>[] = [
  { name: 'Stratum', kind: 'tight', cell: ({ stratum }) => <Status of={stratum} /> },
  {
    name: 'Rule',
    kind: 'fill',
    cell: ({ rule }) => (
      <span className="muted" title={rule}>
        {rule}
      </span>
    ),
  },
  { name: 'Seen', kind: 'number', cell: ({ seen }) => integer(seen) },
  { name: 'Kept', kind: 'number', cell: ({ kept }) => integer(kept) },
  { name: 'Intended', kind: 'number', cell: ({ intended }) => percent(intended) },
  {
    name: 'Achieved',
    kind: 'number',
    cell: ({ achieved, off }) => (off ? <Badge tone="bad">off: {percent(achieved)}</Badge> : percent(achieved)),
  },
];

export function Sampling({ rows }: { rows: readonly SamplingRow[] }): ReactNode {
  return (
    <Card title="Sampling" note="Traces kept, against the rate that each rule intends.">
      <Table
        rows={rows}
        columns={SAMPLING_COLUMNS}
        keyOf={({ stratum, rule, intended }) => `${stratum} ${rule} ${intended}`}
        pageSize={10}
      />
    </Card>
  );
}

type Group = CaseHealth['ages'][number];

function Groups({ heading, groups, total }: { heading: string; groups: readonly Group[]; total: number }): ReactNode {
  const columns: Column<Group>[] = [
    { name: heading, cell: ({ name }) => sentenceCase(name) || 'None' },
    {
      name: 'Share',
      kind: 'meter-cell',
      unnamed: true,
      cell: ({ cases }) => <Meter shares={{ chart: cases / total }} />,
    },
    { name: 'Cases', kind: 'number', cell: ({ cases }) => integer(cases) },
  ];
  return <Table rows={groups} columns={columns} keyOf={({ name }) => name} pageSize={10} />;
}

function CaseBalance({
  cases: { total, ages, failure_modes, topics, median_age_days, stale },
}: {
  cases: CaseHealth;
}): ReactNode {
  const superseded = stale.length > 0 && (
    <Link to="/cases?view=superseded_policy">{count(stale.length, 'case')} on a superseded policy</Link>
  );
  return (
    <div className="columns">
      <Card title="Failure modes" note={`Of ${count(total, 'ready case')}.`}>
        <Groups heading="Mode" groups={failure_modes} total={total} />
      </Card>
      {topics.length > 0 && (
        <Card title="Topics of cases" note="Those of the traces that they were cut from.">
          <Groups heading="Topic" groups={topics} total={total} />
        </Card>
      )}
      <Card
        title="Age of cases"
        note={`The median is ${count(Math.round(median_age_days ?? 0), 'day')} since labelling.`}
        actions={superseded}
      >
        <Groups heading="Age" groups={ages} total={total} />
      </Card>
    </div>
  );
}

function Report({ report }: { report: HealthReport }): ReactNode {
  const { period, funnel, next, checks, sampling, datasets, cases, filter } = report;
  const note =
    period && `Recent production is ${count(period.traces, 'trace')}, from ${day(period.from)} to ${day(period.to)}.`;
  return (
    <Page title="Health" note={note ?? 'Whether the set still stands for production.'}>
      {next && (
        <Notice tone="info">
          <WithCode text={next} />
        </Notice>
      )}
      <Stats
        stats={funnel.map((step) => ({
          name: sentenceCase(step.name),
          value: integer(step.count),
          note: plural(step.count, step.grain),
        }))}
      />
      <div className="with-side">
        <Checks checks={checks} />
        <FailureRateCard rate={report.failure_rate} draw={report.draw} />
      </div>
      {datasets.map((dataset) => (
        <DriftCard key={dataset.dataset} dataset={dataset} />
      ))}
      <div className="columns">
        {sampling.length > 0 && <Sampling rows={sampling} />}
        {filter.days.length > 0 && <FilterHits days={filter.days} />}
      </div>
      {cases.total > 0 && <CaseBalance cases={cases} />}
    </Page>
  );
}

export function Component(): ReactNode {
  return <Loaded query={useApi('health', {})}>{(report) => <Report report={report} />}</Loaded>;
}
