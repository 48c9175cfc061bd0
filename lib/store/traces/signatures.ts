import type { Founder } from '../../similarity/clusters.ts';
import type { Print } from '../../similarity/print.ts';
import type { Database } from '../connection/database.ts';
import { mutate } from '../connection/mutate.ts';
import { binaryInsert } from '../connection/row-binary.ts';

/** Keeps one query parameter under a server's limit of 128 kB. */
const BYTES_PER_QUERY = 72_000;

/** Numbers travel as their bytes, since parsing them as a literal costs more than the lookup. */
const KEYS = "reinterpret(base64Decode({wanted:String}), 'Array(Int32)')";
const DIGESTS = "reinterpret(base64Decode({wanted:String}), 'Array(Float64)')::Array(UInt64)";

/** Raise it with any change to `lib/similarity` that alters a print or what counts as a copy. */
const RULES = 2;

export interface NewSignature {
  readonly trace_key: string;
  readonly user_key: string;
  readonly digest: number;
  readonly cluster: number;
  readonly keys: readonly number[];
  readonly print: Print;
}

/** Sorted, so that each query reads its own stretch of the table. */
async function lookUp<Row>(database: Database, sql: string, numbers: Int32Array | Float64Array): Promise<Row[]> {
  const bytes = Buffer.from(numbers.sort().buffer);
  const results: Row[][] = [];
  for (let from = 0; from < bytes.length; from += BYTES_PER_QUERY) {
    results.push(await database.rows<Row>(sql, { wanted: bytes.toString('base64', from, from + BYTES_PER_QUERY) }));
  }
  return results.flat();
}

export function findMembers(
  database: Database,
  digests: Iterable<number>,
): Promise<{ digest: number; cluster: number }[]> {
  const sql = `SELECT digest, min(cluster) AS cluster FROM goldpan.signatures
    WHERE digest IN ${DIGESTS} AND rules = ${RULES} GROUP BY digest`;
  return lookUp(database, sql, Float64Array.from(new Set(digests)));
}

export async function findFounders(
  database: Database,
  keys: Iterable<number>,
): Promise<{ key: number; founder: Founder }[]> {
  const leads = await lookUp<{ key: number; digest: number }>(
    database,
    `SELECT DISTINCT key, digest FROM goldpan.signature_keys WHERE key IN ${KEYS}`,
    Int32Array.from(new Set(keys)),
  );
  const rows = await lookUp<{ digest: number; encoded: string }>(
    database,
    `SELECT digest, base64Encode(print) AS encoded FROM goldpan.signatures
     WHERE digest IN ${DIGESTS} AND cluster = digest AND rules = ${RULES}`,
    Float64Array.from(new Set(leads.map((lead) => lead.digest))),
  );
  const founders = new Map(
    rows.map(({ digest, encoded }) => {
      const print = new Int32Array(new Uint8Array(Buffer.from(encoded, 'base64')).buffer);
      return [digest, { digest, print }];
    }),
  );
  return leads.flatMap(({ key, digest }) => {
    const founder = founders.get(digest);
    return founder ? { key, founder } : [];
  });
}

const insertKeys = binaryInsert<{ key: number; digest: number }>('goldpan.signature_keys', {
  key: (out, { key }) => out.sfixed32(key),
  digest: (out, { digest }) => out.fixed64(digest),
});

const insertMembers = binaryInsert<NewSignature>('goldpan.signatures', {
  digest: (out, { digest }) => out.fixed64(digest),
  cluster: (out, { cluster }) => out.fixed64(cluster),
  trace_key: (out, { trace_key }) => out.string(trace_key),
  user_key: (out, { user_key }) => out.string(user_key),
  rules: (out) => out.uint32(RULES),
  print: (out, { keys, print }) => out.sfixed32s(keys.length > 0 ? Array.from(print) : []),
});

/** Keys go first: without their signature they count for nothing, so a kill between the two inserts leaves no trace. */
export async function insertSignatures(database: Database, signatures: readonly NewSignature[]): Promise<void> {
  await insertKeys(
    database,
    signatures.flatMap(({ keys, digest }) => keys.map((key) => ({ key, digest }))),
  );
  await insertMembers(database, signatures);
}

/** Call after rows of `goldpan.signatures` were erased or expired. It rewrites the parts, so the bytes go too. */
export async function deleteOrphanedKeys(database: Database): Promise<void> {
  await mutate(
    database,
    'goldpan.signature_keys',
    'DELETE WHERE digest NOT IN (SELECT digest FROM goldpan.signatures)',
  );
}

export async function hasOutdatedSignatures(database: Database): Promise<boolean> {
  return (await database.rows(`SELECT 1 FROM goldpan.signatures WHERE rules != ${RULES} LIMIT 1`)).length > 0;
}

export async function deleteOutdatedSignatures(database: Database): Promise<void> {
  await mutate(database, 'goldpan.signatures', `DELETE WHERE rules != ${RULES}`);
  await deleteOrphanedKeys(database);
}
