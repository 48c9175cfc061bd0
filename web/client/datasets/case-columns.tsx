import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { CaseRow } from '../../server/routes/cases.ts';
import { WithPseudonyms } from '../conversation/TraceText.tsx';
import { sentenceCase } from '../format.ts';
import { Badge, Status } from '../ui/status.tsx';
import type { Column } from '../ui/Table.tsx';

export function CaseLink({ id }: { id: string }): ReactNode {
  return <Link to={`/cases/${encodeURIComponent(id)}`}>{id}</Link>;
}

export const CASE_COLUMNS: readonly Column<CaseRow>[] = [
  {
    name: 'Case',
    kind: 'tight',
    cell: ({ id, generated_by, reviewed_by }) => (
      <>
        <CaseLink id={id} /> {generated_by && !reviewed_by && <Badge tone="info">by a model</Badge>}
      </>
    ),
  },
  { name: 'The user says', kind: 'fill', cell: ({ input }) => <WithPseudonyms brief text={input} /> },
  { name: 'Failure mode', kind: 'tight', cell: ({ failure_mode }) => sentenceCase(failure_mode) },
  { name: 'Severity', kind: 'tight', cell: ({ severity }) => <Status of={severity} /> },
];
