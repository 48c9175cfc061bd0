// Patterns and all traffic, counted alike: by period, agent, model and prompt version.
import { DAY_MS, HOUR_MS } from '../../domain/time.ts';
import type { Database } from '../connection/database.ts';

export interface Variant {
  readonly agent: string;
  readonly model: string;
  readonly prompt_version: string;
}

export interface TrafficCell extends Variant {
  /** Its start, in epoch milliseconds. */
  readonly period: number;
  readonly traces: number;
  /** The same, with the few senders that have far more traces than the rest counted as ordinary ones. */
  readonly exposure: number;
  /** The part of that on which a reviewer or the judge gave a verdict. */
  readonly judged: number;
}

export interface PatternCell extends Variant {
  readonly pattern_id: string;
  readonly period: number;
  readonly estimated: number;
  /** The same, with each sender counted once in a pattern and spread over their traces. */
  readonly senders: number;
  /** The sum of each of those terms times its sampling weight, which gives the variance of `senders`. */
  readonly variance: number;
}

export interface Counts {
  readonly period_ms: number;
  readonly traffic: readonly TrafficCell[];
  readonly cells: readonly PatternCell[];
}

const MINUTE_MS = 60_000;
/** The longest is taken that gives `fewest` periods with traffic. */
const PERIODS = [
  { ms: 7 * DAY_MS, fewest: 17 },
  { ms: DAY_MS, fewest: 8 },
  { ms: 6 * HOUR_MS, fewest: 12 },
  { ms: HOUR_MS, fewest: 12 },
  { ms: 15 * MINUTE_MS, fewest: 12 },
  { ms: 5 * MINUTE_MS, fewest: 12 },
  { ms: MINUTE_MS, fewest: 0 },
] as const;

/** Time began on a Thursday for computers, and weeks begin on a Monday. */
const FIRST_MONDAY = 4 * DAY_MS;
const periodOf = (ms: number): string =>
  `intDiv(toUnixTimestamp64Milli(timestamp) - ${FIRST_MONDAY}, ${ms}) * ${ms} + ${FIRST_MONDAY}`;

/** The facts of expired candidates stay. Counted as traffic with no failure in it, they would make every pattern new. */
export const RETAINED =
  'goldpan.traces FINAL WHERE arrived_at > (SELECT max(arrived_at) FROM goldpan.traces WHERE expired)';

/** A few traces with a stray time must not decide it, so a period needs a twentieth of an even share to count. */
async function choosePeriod(database: Database): Promise<{ ms: number; periods: number; traces: number }> {
  const rows = await database.rows<{ ms: number; periods: number; traces: number }>(
    `SELECT ms, sum(n) AS traces, arrayCount(one -> one * 20 >= traces / length(sizes), groupArray(n) AS sizes) AS periods
     FROM (
       SELECT ms, intDiv(minute - ${FIRST_MONDAY}, ms) AS period, sum(size) AS n
       FROM (SELECT ${periodOf(MINUTE_MS)} AS minute, count() AS size FROM ${RETAINED} GROUP BY minute)
       ARRAY JOIN [${PERIODS.map(({ ms }) => ms)}] AS ms GROUP BY ms, period
     ) GROUP BY ms ORDER BY ms DESC`,
  );
  return rows.find(({ periods }, i) => periods >= (PERIODS[i]?.fewest ?? 0)) ?? { ms: DAY_MS, periods: 0, traces: 0 };
}

/** An id with this share of the traffic, in half of the periods, is a service's account and not one person. */
const SHARED_ACCOUNT = 0.05;
/** A sender counts for at most ten times the usual number of traces, or for this many. */
const ORDINARY_TRACES = 30;

export async function readCounts(database: Database): Promise<Counts> {
  const { ms, periods, traces } = await choosePeriod(database);
  const accounts = await database.rows<{ id: string }>(
    `SELECT arrayJoin([user_key, session_key]) AS id FROM ${RETAINED} GROUP BY id
     HAVING id != '' AND count() >= ${traces * SHARED_ACCOUNT} AND uniqExact(${periodOf(ms)}) > ${periods / 2}`,
  );
  const params = { shared: ['', ...accounts.map(({ id }) => id)] };
  const facts = `(
    SELECT trace_key, ${periodOf(ms)} AS period, agent, model, prompt_version, 1 / inclusion_probability AS weight,
      cityHash64(multiIf(user_key NOT IN {shared:Array(String)}, user_key,
        session_key NOT IN {shared:Array(String)}, session_key, trace_key)) AS sender
    FROM ${RETAINED})`;
  const senders = `(SELECT sender, count() AS sent FROM ${facts} GROUP BY sender)`;
  // With few users who come all the time, counting each once would leave nothing to test. So they count once a period.
  const regulars = `(SELECT sender FROM ${facts} GROUP BY sender HAVING uniq(period) > ${Math.max(4, periods / 2)})`;
  const [traffic, cells] = await Promise.all([
    database.rows<TrafficCell>(
      `WITH (SELECT greatest(${ORDINARY_TRACES}, 10 * medianExact(sent)) FROM ${senders}) AS most
       SELECT period, agent, model, prompt_version, count() AS traces, sum(if(sent = 0, 1, most / sent) AS part) AS exposure,
         sumIf(part * weight, trace_key IN (
           SELECT trace_key FROM goldpan.labels UNION ALL SELECT trace_key FROM goldpan.judge_verdicts WHERE problem = ''
         )) AS judged
       FROM ${facts} AS facts LEFT ANY JOIN (SELECT * FROM ${senders} WHERE sent > most) AS busy USING sender
       GROUP BY ALL ORDER BY ALL`,
      params,
    ),
    database.rows<PatternCell>(
      `SELECT pattern_id, period, agent, model, prompt_version,
         sum(weight) AS estimated, sum(part) AS senders, sum(part * weight) AS variance
       FROM (
         SELECT *, weight / count() OVER (PARTITION BY pattern_id, sender, if(sender IN ${regulars}, period, 0)) AS part
         FROM ${facts} AS facts JOIN (SELECT trace_key, pattern_id FROM goldpan.trace_patterns) AS members USING trace_key
       ) GROUP BY ALL ORDER BY ALL`,
      params,
    ),
  ]);
  return { period_ms: ms, traffic, cells };
}
