import type { FlaggedValue } from '../../privacy/types.ts';
import { sealAll, unseal } from '../archive/seal.ts';
import { type Database, insertRows } from '../connection/database.ts';

/** One row for each trace. The flag holds while any of them stands. */
export async function insertFlag(
  database: Database,
  key: Buffer,
  traceKeys: readonly string[],
  { value, category }: FlaggedValue,
): Promise<void> {
  const sealed = await sealAll(
    key,
    traceKeys.map((traceKey) => ({ traceKey, payload: Buffer.from(value) })),
  );
  const rows = traceKeys.map((trace_key, i) => ({ trace_key, category, sealed: sealed[i]?.toString('base64') }));
  await insertRows(database, 'goldpan.privacy_flags', rows);
}

/** Changes whenever a flag is added or erased. */
export async function flagsStamp(database: Database): Promise<string> {
  return JSON.stringify(await database.rows('SELECT count(), max(flagged_at) FROM goldpan.privacy_flags'));
}

export async function readFlags(database: Database, key: Buffer): Promise<FlaggedValue[]> {
  const rows = await database.rows<{ trace_key: string; category: string; sealed: string }>(
    'SELECT trace_key, category, sealed FROM goldpan.privacy_flags ORDER BY flagged_at',
  );
  const flags = rows.map(({ trace_key, category, sealed }) => ({
    category,
    value: unseal(key, trace_key, Buffer.from(sealed, 'base64')).toString(),
  }));
  return [...new Map(flags.map((flag) => [`${flag.category} ${flag.value}`, flag])).values()];
}
