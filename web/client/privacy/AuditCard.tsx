import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { StoredFinding } from '../../../lib/store/privacy/audits.ts';
import { type Output, useApi, useChange, useMay } from '../api.ts';
import { count, moment } from '../format.ts';
import { Badge } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Failure } from '../ui/Notice.tsx';
import { Card } from '../ui/Page.tsx';
import { type Column, Table } from '../ui/Table.tsx';

/** A result's id begins with its run's. */
function pageOf({ kind, id, trace_key, case_id }: StoredFinding): string {
  if (kind === 'candidate') return `/review/${trace_key}?status=all&covered=true`;
  return kind === 'case' ? `/cases/${case_id}` : `/runs/${id.split('/')[0]}`;
}

const COLUMNS: readonly Column<StoredFinding>[] = [
  { name: 'In', kind: 'tight', cell: ({ kind }) => kind },
  {
    name: 'Id',
    cell: (finding) => <Link to={pageOf(finding)}>{finding.id}</Link>,
  },
  { name: 'Field', cell: ({ field }) => <code>{field}</code> },
  { name: 'Looks like', kind: 'tight', cell: ({ category }) => <Badge tone="bad">{category}</Badge> },
  { name: 'Scanner', kind: 'tight', cell: ({ scanner }) => scanner },
];

function Findings({ audit, listed }: Output<'privacy/findings'>): ReactNode {
  if (!audit) {
    return (
      <Empty title="No audit has run yet">
        Run one here, or run <code>goldpan privacy audit</code>, which also uses a model for names.
      </Empty>
    );
  }
  if (audit.findings === 0)
    return <Empty title="No findings">The scanners saw nothing personal in what is stored.</Empty>;
  return <Table rows={listed} columns={COLUMNS} keyOf={(finding) => JSON.stringify(finding)} pageSize={10} />;
}

export function AuditCard(): ReactNode {
  const findings = useApi('privacy/findings', {});
  const { mutate, isPending, error } = useChange('privacy/audit');
  const last = findings.data?.audit;
  const note = last
    ? `${count(last.findings, 'finding')} in ${count(last.checked, 'record')}, on ${moment(last.audited_at)}.`
    : 'Independent scanners read stored candidates, cases and results.';
  const run = useMay('curate') && (
    <button type="button" className="button" disabled={isPending} onClick={() => mutate({})}>
      {isPending ? 'Auditing…' : 'Audit now'}
    </button>
  );
  return (
    <Card title="Audit findings" note={note} actions={run}>
      <Failure error={error} />
      <Loaded query={findings}>{(data) => <Findings {...data} />}</Loaded>
    </Card>
  );
}
