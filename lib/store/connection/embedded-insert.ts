import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClickHouseClient } from '@clickhouse/client';
import type { EncodedRows } from './database.ts';

export type Insert = (client: ClickHouseClient, table: string, rows: EncodedRows) => Promise<void>;

/**
 * chdb appends whatever waits on the process's standard input to the data of a plain INSERT, and takes only text.
 * So rows go through a file, which is unlinked before it is written: a kill leaves no copy behind.
 */
export function createInsert(folder: string): Insert {
  const structures = new Map<string, string>();

  async function structureOf(client: ClickHouseClient, selection: string): Promise<string> {
    const known = structures.get(selection);
    if (known) return known;
    const described = await client.query({ query: `DESCRIBE (SELECT ${selection})`, format: 'JSONEachRow' });
    const columns = await described.json<{ name: string; type: string }>();
    const structure = columns.map(({ name, type }) => `\`${name}\` ${type}`).join(', ');
    structures.set(selection, structure);
    return structure;
  }

  return async (client, table, { format, columns, body }) => {
    const names = columns.map((name) => `\`${name}\``).join(', ');
    const structure = await structureOf(client, `${names} FROM ${table}`);
    const path = join(folder, `insert-${randomUUID()}`);
    const file = await open(path, 'wx+', 0o600);
    try {
      await unlink(path);
      // Writing by position leaves the descriptor at the start, where the engine reads.
      for (let at = 0; at < body.length; ) at += (await file.write(body, at, body.length - at, at)).bytesWritten;
      const query = `INSERT INTO ${table} (${names}) SELECT * FROM file(${file.fd}, '${format}', $$${structure}$$)`;
      await client.command({ query });
    } finally {
      await file.close();
    }
  };
}
