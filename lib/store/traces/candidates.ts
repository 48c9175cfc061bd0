import type { Column, Row } from '../../formats/export/format.ts';
import type { Database } from '../connection/database.ts';
import { literal, rowPages } from '../connection/pages.ts';

export const CANDIDATE_COLUMNS: readonly Column[] = [
  { name: 'trace_id', type: 'text' },
  { name: 'trace_key', type: 'text' },
  { name: 'timestamp', type: 'time' },
  { name: 'agent', type: 'text' },
  { name: 'topic', type: 'text' },
  { name: 'model', type: 'text' },
  { name: 'prompt_version', type: 'text' },
  { name: 'outcome', type: 'text' },
  { name: 'confidence', type: 'number' },
  { name: 'stratum', type: 'text' },
  { name: 'sampling_rule', type: 'text' },
  { name: 'inclusion_probability', type: 'number' },
  { name: 'filter_version', type: 'text' },
  { name: 'duplicate_of', type: 'text' },
  { name: 'cluster_size', type: 'integer' },
  { name: 'covered_by', type: 'text' },
  { name: 'holdout', type: 'boolean' },
  { name: 'contaminated_by', type: 'list' },
  { name: 'trace', type: 'json' },
];

export interface CandidateSelection {
  readonly strata?: readonly string[];
  readonly agents?: readonly string[];
  /** Leaves out duplicates and contaminated candidates. */
  readonly clean?: boolean;
}

function isOneOf(column: string, values: readonly string[] | undefined): string {
  return values?.length ? `${column} IN (${values.map(literal).join(', ')})` : '1';
}

/** Rows with `CANDIDATE_COLUMNS`, in order of arrival. */
export async function* candidatePages(database: Database, selection: CandidateSelection): AsyncGenerator<Row[]> {
  const query = `
    SELECT ${CANDIDATE_COLUMNS.map((column) => column.name).join(', ')} FROM goldpan.candidates
    WHERE ${isOneOf('stratum', selection.strata)} AND ${isOneOf('agent', selection.agents)}
      ${selection.clean ? "AND duplicate_of = '' AND empty(contaminated_by)" : ''}
    ORDER BY arrived_at, trace_key`;
  yield* rowPages<Row>(database, query);
}
