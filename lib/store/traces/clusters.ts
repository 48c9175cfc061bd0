import { boundedGroups } from '../../domain/collections.ts';
import { textOf, userTurns } from '../../domain/conversation.ts';
import type { Representative } from '../../similarity/clusters.ts';
import type { PackedWords } from '../../similarity/packed-words.ts';
import { type Database, insertRows, literal, rowPages, rowsForKeys } from '../connection/database.ts';
import { mutate } from '../connection/mutate.ts';
import { binaryInsert } from '../connection/row-binary.ts';

/** Keeps one query parameter under a server's limit of 128 kB. */
const BYTES_PER_QUERY = 72_000;

/** Numbers travel as their bytes, since parsing them as a literal costs more than the lookup. */
const KEYS = "reinterpret(base64Decode({wanted:String}), 'Array(Int32)')";
const DIGESTS = "reinterpret(base64Decode({wanted:String}), 'Array(Float64)')::Array(UInt64)";

/** Raise it with any change to `lib/similarity` that alters a signature or what counts as a copy. */
const RULES = 2;

/**
 * The id of a cluster that starts with this digest. Clusters keep their ids when the rules change, so the rules are
 * part of it: otherwise a part that split off could take the id of the cluster that it left.
 */
export const newCluster = (digest: number): number => (digest + RULES) % 2 ** 52;

/** As `cluster_id` shows it. */
export const clusterId = (cluster: number): string => cluster.toString(16).padStart(13, '0');

export interface NewSignature {
  readonly trace_key: string;
  readonly user_key: string;
  readonly digest: number;
  readonly cluster: number;
  readonly keys: readonly number[];
  readonly packed: PackedWords;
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

export async function findRepresentatives(
  database: Database,
  keys: Iterable<number>,
): Promise<{ key: number; representative: Representative }[]> {
  const leads = await lookUp<{ key: number; digest: number }>(
    database,
    `SELECT DISTINCT key, digest FROM goldpan.signature_keys WHERE key IN ${KEYS}`,
    Int32Array.from(new Set(keys)),
  );
  const rows = await lookUp<{ digest: number; cluster: number; encoded: string }>(
    database,
    `SELECT digest, cluster, base64Encode(print) AS encoded FROM goldpan.signatures
     WHERE digest IN ${DIGESTS} AND print != '' AND rules = ${RULES}`,
    Float64Array.from(new Set(leads.map((lead) => lead.digest))),
  );
  const representatives = new Map(
    rows.map(({ digest, cluster, encoded }) => {
      const packed = new Int32Array(new Uint8Array(Buffer.from(encoded, 'base64')).buffer);
      return [digest, { digest, cluster, packed }];
    }),
  );
  return leads.flatMap(({ key, digest }) => {
    const representative = representatives.get(digest);
    return representative ? { key, representative } : [];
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
  // Only the representative of a cluster is compared again, and only it has keys.
  print: (out, { keys, packed }) => out.sfixed32s(keys.length > 0 ? Array.from(packed) : []),
});

/** Keys go first: without their signature they count for nothing, so a kill between the two inserts does no harm. */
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

/** A new signature replaces an outdated one of the same digest. This row stays, so a killed run is still seen as due. */
export function keepSignaturesOutdated(database: Database): Promise<void> {
  return insertRows(database, 'goldpan.signatures', [{ digest: 0, rules: 0 }]);
}

export async function deleteOutdatedSignatures(database: Database): Promise<void> {
  await mutate(database, 'goldpan.signatures', `DELETE WHERE rules != ${RULES}`);
  await deleteOrphanedKeys(database);
}

const OPENING_LENGTH = 200;

export interface ClusterRow {
  readonly cluster_id: string;
  readonly agent: string;
  /** Candidates in the cluster. */
  readonly size: number;
  /** The traces that those stand for, given the rates at which they were sampled. */
  readonly estimated_traces: number;
  readonly strata: Readonly<Record<string, number>>;
  /** Of the first to arrive. */
  readonly trace_id: string;
  readonly opening: string;
}

interface ClusterSelection {
  readonly agents: readonly string[];
  readonly strata: readonly string[];
  readonly minSize: number;
  readonly limit: number;
}

/** The largest first. */
export async function largestClusters(database: Database, selection: ClusterSelection): Promise<ClusterRow[]> {
  const clusters = await database.rows<Omit<ClusterRow, 'opening'> & { trace_key: string }>(
    `SELECT cluster_id, any(t.agent) AS agent, count() AS size,
       round(sum(1 / inclusion_probability)) AS estimated_traces, sumMap(map(toString(stratum), 1)) AS strata,
       argMin(t.trace_id, (arrived_at, t.trace_key)) AS trace_id, argMin(t.trace_key, (arrived_at, t.trace_key)) AS trace_key
     FROM goldpan.traces AS t FINAL
     WHERE sampled AND NOT expired AND cluster_id != ''
       AND (empty({agents:Array(String)}) OR has({agents:Array(String)}, t.agent))
       AND (empty({strata:Array(String)}) OR has({strata:Array(String)}, stratum))
     GROUP BY cluster_id HAVING size >= {minSize:UInt32} ORDER BY size DESC, cluster_id LIMIT {limit:UInt32}`,
    { ...selection },
  );
  const openings = await rowsForKeys<{ trace_key: string; message: string }>(
    database,
    `SELECT trace_key, arrayFirst(m -> JSONExtractString(m, 'role') = 'user', JSONExtractArrayRaw(trace, 'messages')) AS message
     FROM goldpan.traces FINAL WHERE trace_key IN {keys:Array(String)} AND message != ''`,
    clusters.map((cluster) => cluster.trace_key),
  );
  const said = new Map(openings.map(({ trace_key, message }) => [trace_key, textOf(JSON.parse(message))]));
  return clusters.map(({ trace_key, ...cluster }) => ({
    ...cluster,
    opening: (said.get(trace_key) ?? '').slice(0, OPENING_LENGTH).toWellFormed(),
  }));
}

/** All that decides a candidate's cluster. */
export interface Request {
  readonly trace_key: string;
  readonly user_key: string;
  readonly agent: string;
  /** What the user said. */
  readonly turns: readonly string[];
  /** The id that it keeps if it starts a cluster. */
  readonly inheritedId?: string | undefined;
}

/** Keeps a statement under a server's limit of 256 kB, and a batch's signatures small. */
const ONE_STEP = { bytes: Number.POSITIVE_INFINITY, items: 1000 };

/** Every candidate, in order of arrival. */
export async function* requestPages(database: Database): AsyncGenerator<(Request & { cluster_id: string })[]> {
  const query = `SELECT trace_key, user_key, agent, cluster_id,
      arrayFilter(m -> JSONExtractString(m, 'role') = 'user', JSONExtractArrayRaw(trace, 'messages')) AS said
    FROM goldpan.traces FINAL WHERE sampled AND NOT expired ORDER BY arrived_at, trace_key`;
  type Row = Omit<Request, 'turns'> & { cluster_id: string; said: string[] };
  for await (const page of rowPages<Row>(database, query)) {
    for (const rows of boundedGroups(page, () => 0, ONE_STEP)) {
      yield rows.map(({ said, ...row }) => ({ ...row, turns: userTurns(said.map((message) => JSON.parse(message))) }));
    }
  }
}

/** Takes each trace key with its new cluster id. */
export async function moveToClusters(database: Database, moves: ReadonlyMap<string, string>): Promise<void> {
  for (const group of boundedGroups(moves, () => 0, ONE_STEP)) {
    const [keys, ids] = [0, 1].map((side) => group.map((move) => literal(move[side] as string)).join(', '));
    const moved = `transform(trace_key, [${keys}], [${ids}], cluster_id)`;
    await mutate(
      database,
      'goldpan.traces',
      `UPDATE cluster_id = ${moved} WHERE trace_key IN (${keys}) AND NOT expired`,
    );
  }
}
