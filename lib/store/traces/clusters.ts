import { boundedGroups } from '../../domain/bounded-groups.ts';
import { textOf } from '../../domain/conversation.ts';
import type { Message } from '../../domain/trace.ts';
import { type Database, rowsForKeys } from '../connection/database.ts';
import { mutate } from '../connection/mutate.ts';
import { literal, rowPages } from '../connection/pages.ts';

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

export interface ClusterSelection {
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
  /** At least the user's. */
  readonly messages: readonly Message[];
}

/** Keeps a statement under a server's limit of 256 kB, and a batch's signatures small. */
const ONE_STEP = { bytes: Number.POSITIVE_INFINITY, items: 1000 };

/** Every candidate, in order of arrival. */
export async function* requestPages(database: Database): AsyncGenerator<(Request & { cluster_id: string })[]> {
  const query = `SELECT trace_key, user_key, agent, cluster_id,
      arrayFilter(m -> JSONExtractString(m, 'role') = 'user', JSONExtractArrayRaw(trace, 'messages')) AS said
    FROM goldpan.traces FINAL WHERE sampled AND NOT expired ORDER BY arrived_at, trace_key`;
  type Row = Omit<Request, 'messages'> & { cluster_id: string; said: string[] };
  for await (const page of rowPages<Row>(database, query)) {
    for (const rows of boundedGroups(page, () => 0, ONE_STEP)) {
      yield rows.map(({ said, ...row }) => ({ ...row, messages: said.map((message) => JSON.parse(message)) }));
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
