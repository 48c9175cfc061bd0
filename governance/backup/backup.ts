import { chmod } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { constants, createGzip } from 'node:zlib';
import { writeOutput } from '../../lib/formats/export/write.ts';
import { recordCopies } from '../../lib/store/curation/versions.ts';
import { tablePages } from '../../lib/store/erasure/backup.ts';
import { fingerprint, type Keys } from '../../lib/store/keys.ts';
import type { Store } from '../../lib/store/open.ts';
import { BACKED_UP, type Header, type Line, NOT_INCLUDED } from './format.ts';

/** Rows, by table. */
export type RowCounts = Record<string, number>;

function fingerprintsOf({ archive, pseudonym, identity }: Keys): Header['key_fingerprints'] {
  return { archive: fingerprint(archive), pseudonym: fingerprint(pseudonym), identity: fingerprint(identity) };
}

/** No case or version changes while it runs. Traces that arrive meanwhile may be left out. */
export function backUp({ database, keys }: Store, file: string): Promise<RowCounts> {
  const counts: RowCounts = {};
  const text = (line: Line): string => `${JSON.stringify(line)}\n`;

  async function* lines(): AsyncGenerator<string> {
    const created_at = new Date().toISOString();
    yield text({ goldpan_backup: 1, created_at, note: NOT_INCLUDED, key_fingerprints: fingerprintsOf(keys) });
    for (const table of BACKED_UP) {
      for await (const rows of tablePages(database, table)) {
        counts[table] = (counts[table] ?? 0) + rows.length;
        yield text({ table, rows });
      }
    }
    yield text({ complete: true });
  }

  return database.exclusive('curation', async () => {
    await recordCopies(database, [{ kind: 'backup', path: file }]);
    const gzip = createGzip({ level: constants.Z_BEST_SPEED });
    await writeOutput(file, Readable.from(lines(), { highWaterMark: 1 }).compose<Readable>(gzip));
    await chmod(file, 0o600);
    return counts;
  });
}
