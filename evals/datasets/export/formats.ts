import type { FrozenVersion } from '../../../lib/domain/dataset.ts';
import { EXPORT_FORMATS, endingOf } from '../../../lib/formats/export/formats.ts';
import { writeOutput } from '../../../lib/formats/export/write.ts';
import type { Database } from '../../../lib/store/connection/database.ts';
import { recordCopies } from '../../../lib/store/curation/versions.ts';
import type { DatasetFormat } from './format.ts';
import { inspect } from './inspect.ts';
import { langfuse } from './langfuse.ts';
import { promptfoo } from './promptfoo.ts';
import { tabular } from './tabular.ts';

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
