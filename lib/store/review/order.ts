// The order of the review queue, as SQL over the review index.
import { FAILING_STRATA } from '../../domain/trace.ts';
import { literal } from '../connection/database.ts';

/** The risk, corrected by what was reported: a failure is certain, and a success counts for half. */
export const URGENCY = `multiIf(stratum IN (${FAILING_STRATA.map(literal)}), 1,
  stratum = 'low_confidence', greatest(risk, 0.5), stratum = 'success', risk / 2, risk)`;

/** Below this a candidate is probably no failure, and a turn for it would only keep real ones waiting. */
const WORTH_A_TURN = 0.3;

/** 0 takes turns among the patterns, 1 follows in order of urgency, and 2 is muted. */
export const TIER = `multiIf(
  pattern_id IN (SELECT pattern_id FROM goldpan.pattern_edits FINAL WHERE state = 'muted'), 2,
  urgency < ${WORTH_A_TURN}, 1, 0)`;

/** Those that take turns and have no pattern share one lane. Lane 0 takes no turns. */
export const LANE = 'if(tier = 0, cityHash64(pattern_id), 0)';

/** Equal for candidates that are equally urgent. */
export const LEVEL = 'toUInt32(rank() OVER (ORDER BY tier, urgency DESC))';

/** Of those, the clusters with most troubled candidates come first, then the worst, then the largest. */
export const PLACE = `toUInt32(row_number() OVER (
  ORDER BY tier, urgency DESC, troubled DESC, worst, size DESC, riskiest DESC, first, entry,
    mildness, holdout, notEmpty(contaminated_by), arrived_at, id))`;

// A turn is one number to sort by. Its low bits are the place, which leaves room for 16 million candidates.

const PLACE_BITS = 24;

export const placeIn = (turn: string): string => `toUInt32(bitAnd(${turn}, ${2 ** PLACE_BITS - 1}))`;

const shifted = (type: string, value: string, bits: number): string => `bitShiftLeft(to${type}(${value}), ${bits})`;

// Each query below gives the number of entries as `total`, and the `first` so many turns in order as `turns`.

const firstOf = (turns: string, first: number): string =>
  `SELECT count() AS total, groupArraySorted(${first})(turn) AS turns FROM (${turns})`;

/** For each cluster, or for each candidate, in the order of the index. */
export const turnsByPlace = (where: string, first: number, unit: 'entry' | 'id'): string =>
  firstOf(`SELECT min(place) AS turn FROM goldpan.review_index WHERE ${where} GROUP BY ${unit}`, first);

export const turnsAtRandom = (where: string, first: number): string =>
  firstOf(
    `SELECT ${shifted('UInt128', 'id', PLACE_BITS)} + place AS turn FROM goldpan.review_index WHERE ${where}`,
    first,
  );

const LABELLED_MEMBERS = `SELECT entry, lane, labelled_at FROM goldpan.review_index AS member
  JOIN (SELECT cityHash64(trace_key) AS id, labelled_at FROM goldpan.labels) AS labels USING id`;

/**
 * Once a cluster has a label, the rest of it ranks by its commonest response and no longer by its whole size.
 * Otherwise a large cluster whose answers vary would come first again after each label.
 */
const TROUBLED = `if(entry IN (SELECT entry FROM (${LABELLED_MEMBERS})), troubled_alike, troubled)`;

const RANK = `${shifted('UInt64', 'level', PLACE_BITS + 16)}
  + ${shifted('UInt64', `65535 - least(${TROUBLED}, 65535)`, PLACE_BITS)} + place`;

const LAST_ROUND = 2 ** 20 - 1;

/**
 * Each lane gives its most urgent cluster, then each gives its second, and so on. Within a round, the lane that has
 * waited longest for a label comes first, so a reviewer who always takes the first entry meets them all in turn.
 */
export function turnsAmongPatterns(where: string, first: number): string {
  const round = `if(best_lane = 0, ${LAST_ROUND}, least(nth, ${LAST_ROUND}))`;
  const turn = `${shifted('UInt128', round, 108)} + ${shifted('UInt128', 'last_label', 64)} + one`;
  return `
    SELECT sum(entries) AS total,
      groupArraySortedArray(${first})(arrayMap((one, nth) -> ${turn}, bests, arrayEnumerate(bests))) AS turns
    FROM (
      SELECT best_lane, count() AS entries, groupArraySorted(${first})(best) AS bests FROM (
        SELECT min(${RANK}) AS best, argMin(lane, place) AS best_lane
        FROM goldpan.review_index WHERE ${where} GROUP BY entry
      ) GROUP BY best_lane
    ) AS lanes LEFT ANY JOIN (
      SELECT lane AS best_lane, toUnixTimestamp64Milli(max(labelled_at)) AS last_label FROM (${LABELLED_MEMBERS})
      WHERE lane != 0 GROUP BY lane
    ) AS labelled USING best_lane`;
}
