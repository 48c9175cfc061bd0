import type { ReactNode } from 'react';
import type { Coverage, FieldCoverage } from '../../../governance/audit/coverage.ts';
import { useApi } from '../api.ts';
import { day, whole } from '../format.ts';
import { Badge } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Card } from '../ui/Page.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { useSearch } from '../use-search.ts';

const totalOf = ({ hits }: FieldCoverage): number => Object.values(hits).reduce((sum, number) => sum + number, 0);

function Fields({ coverage, all }: { coverage: Coverage; all: boolean }): ReactNode {
  const { fields, new_fields, stopped_fields } = coverage;
  if (fields.length === 0)
    return <Empty title="Nothing has been filtered yet">Each field appears here once traces have been ingested.</Empty>;
  const isNotable = ({ field }: FieldCoverage): boolean => new_fields.includes(field) || stopped_fields.includes(field);
  const rows = fields
    .filter((row) => all || row.last_hit || isNotable(row))
    .sort((a, b) => Number(isNotable(b)) - Number(isNotable(a)) || totalOf(b) - totalOf(a));
  const columns: Column<FieldCoverage>[] = [
    {
      name: 'Field',
      cell: ({ field }) => (
        <>
          <code>{field}</code> {new_fields.includes(field) && <Badge tone="info">new</Badge>}{' '}
          {stopped_fields.includes(field) && <Badge tone="bad">hits stopped</Badge>}
        </>
      ),
    },
    {
      name: 'Removed',
      cell: ({ hits }) => (
        <span className="row wrap">
          {Object.entries(hits).map(([category, number]) => (
            <Badge key={category}>
              {category} {whole(number)}
            </Badge>
          ))}
        </span>
      ),
    },
    { name: 'Candidates', kind: 'number', cell: ({ candidates }) => whole(candidates) },
    { name: 'Values scanned', kind: 'number', cell: ({ scanned }) => whole(scanned) },
    { name: 'Last hit', kind: 'number', cell: ({ last_hit }) => (last_hit ? day(last_hit) : 'never') },
  ];
  return <Table rows={rows} columns={columns} keyOf={({ field }) => field} pageSize={25} />;
}

export function CoverageCard(): ReactNode {
  const [{ fields }, setSearch] = useSearch();
  const toggle = (
    <label className="row muted">
      <input
        type="checkbox"
        checked={fields === 'all'}
        onChange={({ target }) => setSearch({ fields: target.checked ? 'all' : '' })}
      />
      Also fields without a hit
    </label>
  );
  return (
    <Card title="Coverage" note="Hits by field and category." actions={toggle}>
      <Loaded query={useApi('privacy/coverage', {})}>
        {(coverage) => <Fields coverage={coverage} all={fields === 'all'} />}
      </Loaded>
    </Card>
  );
}
