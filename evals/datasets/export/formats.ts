import type { FrozenVersion } from '../../../lib/domain/dataset.ts';
import {
  type Column,
  EXPORT_FORMATS,
  type ExportFormat,
  endingOf,
  type Row,
} from '../../../lib/formats/export/formats.ts';
import { writeOutput } from '../../../lib/formats/export/write.ts';
import type { Database } from '../../../lib/store/connection/database.ts';
import { recordCopies } from '../../../lib/store/curation/versions.ts';
import { type DatasetFormat, questionOf } from './format.ts';
import { inspect, langfuse, promptfoo } from './tools.ts';

const PAGE_ROWS = 1000;

const typed = (type: Column['type'], ...names: string[]): Column[] => names.map((name) => ({ name, type }));

/** JSON Lines, CSV and Parquet all have these columns. */
const COLUMNS: readonly Column[] = [
  ...typed('text', 'id', 'dataset'),
  ...typed('integer', 'version'),
  ...typed('boolean', 'amended'),
  ...typed('text', 'failure_mode', 'severity', 'tier', 'question', 'answer', 'reviewed_by', 'reason'),
  ...typed('list', 'tags'),
  ...typed('json', 'origin', 'input', 'context', 'expected', 'assertions'),
];

async function* pagesOf({ dataset, version, erased, cases }: FrozenVersion): AsyncGenerator<Row[]> {
  for (let start = 0; start < cases.length; start += PAGE_ROWS) {
    yield cases.slice(start, start + PAGE_ROWS).map((content) => {
      const { origin, expected } = content;
      const json = COLUMNS.filter(({ type }) => type === 'json').map(({ name }) => [
        name,
        JSON.stringify(content[name]),
      ]);
      const flat = {
        question: questionOf(content),
        answer: expected.answer,
        reviewed_by: origin.reviewed_by,
        reason: origin.reason,
      };
      return { ...content, dataset, version, amended: erased.length > 0, ...flat, ...Object.fromEntries(json) };
    });
  }
}

function tabular({ name, encode }: ExportFormat): DatasetFormat {
  return { name, encode: (version) => encode(COLUMNS, pagesOf(version)) };
}

export const DATASET_FORMATS: readonly DatasetFormat[] = [...EXPORT_FORMATS.map(tabular), promptfoo, inspect, langfuse];

/** To a file, which erasure will list, or to standard output. */
export async function exportVersion(
  database: Database,
  version: FrozenVersion,
  format: DatasetFormat,
  file?: string,
): Promise<void> {
  if (file)
    await recordCopies(
      database,
      version.cases.map(({ id }) => ({ kind: 'export', path: file, case_id: id })),
    );
  await writeOutput(file, format.encode(version, endingOf(file)));
}
