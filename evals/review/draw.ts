import { randomUUID } from 'node:crypto';
import { UsageError } from '../../lib/domain/errors.ts';
import { sumOf } from '../../lib/statistics/sum.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import {
  drawPools,
  drawTallies,
  insertDraw,
  insertDrawItems,
  recentDraws,
  type StoredDraw,
  type Tally,
} from '../../lib/store/review/draws.ts';
import { type Period, recentPeriod, ruleCounts } from '../../lib/store/traces/health.ts';
import type { DrawState, FailureRate } from '../health/report.ts';
import { asOnlyWriter, type ReviewContext, reviewerName } from './context.ts';
import { CONFIDENCE, decides, type Plan, planDraw, rateFrom } from './plan.ts';

export const DEFAULT_MARGIN = 0.05;
const [MIN_MARGIN, MAX_MARGIN] = [0.005, 0.5];
/** How many unfinished draws may lie between now and the last estimate. */
const DRAWS_SEARCHED = 10;

interface DrawOptions {
  readonly reviewer: string;
  /** Half the width of the interval that is wanted. */
  readonly margin?: number | undefined;
  readonly agent?: readonly string[] | undefined;
  /** Starts a draw whatever the state of the last. */
  readonly fresh?: boolean | undefined;
}

async function stateOf(database: Database, { plan: text, ...draw }: StoredDraw): Promise<DrawState> {
  const plan: Plan & Period = JSON.parse(text);
  const { margin, reachable_margin, from, to, agents } = plan;
  const tallies = await drawTallies(database, draw.draw_id);
  const upTo = (last: number): Tally[] => tallies.filter(({ stage }) => stage <= last);
  const waiting = (stage: number): number => sumOf(upTo(stage), (tally) => tally.waiting);
  const drawnIn = (stage: number): number => sumOf(tallies, (tally) => (tally.stage === stage ? tally.drawn : 0));

  // Reviewers leave the hard ones for last, so half a stage is no random sample.
  const complete = [draw.stage, 1].find((stage) => waiting(stage) === 0);
  const rate = complete === undefined ? undefined : rateFrom(plan, upTo(complete));
  const reviewed = sumOf(upTo(complete ?? 0), ({ failures, fine }) => failures + fine);
  const traces = sumOf(plan.groups, (population) => population);
  const [remaining, reserve] = [waiting(draw.stage), draw.stage === 1 ? drawnIn(2) : 0];
  const undecided = rate !== undefined && reserve > 0 && !decides(plan, rate);
  return {
    ...draw,
    margin,
    reachable_margin,
    agents,
    size: drawnIn(1) + drawnIn(2) - reserve,
    remaining,
    reserve,
    state: remaining > 0 ? 'reviewing' : undecided ? 'needs_second_stage' : 'finished',
    failure_rate: rate && reviewed > 0 ? { ...rate, confidence: CONFIDENCE, reviewed, traces, from, to, agents } : null,
  };
}

/** The newest draw, and the newest estimate, which may come from an earlier one. */
export async function drawStatus(
  review: ReviewContext,
): Promise<{ draw: DrawState | null; failure_rate: FailureRate | null }> {
  await review.index.recent();
  let draw: DrawState | null = null;
  for (const stored of await recentDraws(review.database, DRAWS_SEARCHED)) {
    const state = await stateOf(review.database, stored);
    draw ??= state;
    if (state.failure_rate) return { draw, failure_rate: state.failure_rate };
  }
  return { draw, failure_rate: null };
}

async function start({ database, config }: ReviewContext, options: DrawOptions, drawn_by: string): Promise<StoredDraw> {
  const draw_id = randomUUID();
  const period = await recentPeriod(database, config.health.recent_days, options.agent);
  const pools = period ? await drawPools(database, period, draw_id) : [];
  if (!period || pools.length === 0) {
    const whose = options.agent?.length ? ' of that agent' : '';
    throw new UsageError(`There is no recent candidate${whose} to draw. \`goldpan ingest FILE\` stores some.`);
  }
  const wanted = { margin: options.margin ?? DEFAULT_MARGIN, threshold: config.health.max_failure_rate ?? null };
  const { plan, items } = planDraw(await ruleCounts(database, period), pools, wanted);
  // The draw exists once its own row does.
  await insertDrawItems(database, draw_id, items);
  const drawn_at = new Date().toISOString();
  return { draw_id, stage: 1, drawn_at, drawn_by, plan: JSON.stringify({ ...plan, ...period }) };
}

function asksForAnother({ margin, agent }: DrawOptions, draw: DrawState): boolean {
  return (margin ?? draw.margin) !== draw.margin || String(agent ?? draw.agents) !== String(draw.agents);
}

/** Gives the last draw, and opens its second stage if the first did not decide. Starts one if none fits the options. */
export async function drawForReview(review: ReviewContext, options: DrawOptions): Promise<DrawState> {
  const { database } = review;
  const reviewer = reviewerName(options.reviewer);
  const { margin } = options;
  if (margin !== undefined && !(margin >= MIN_MARGIN && margin <= MAX_MARGIN)) {
    throw new UsageError(`The margin must be from ${MIN_MARGIN} to ${MAX_MARGIN}: 0.05 is 5 points either way.`);
  }
  await review.index.exact();
  return asOnlyWriter(review, async () => {
    const [last] = options.fresh ? [] : await recentDraws(database, 1);
    const current = last && (await stateOf(database, last));
    const goesOn = current !== undefined && !asksForAnother(options, current);
    if (current && !goesOn && current.state !== 'finished') {
      throw new UsageError('A draw with another margin or agent is unfinished. Finish it, or start anew with --new.');
    }
    if (goesOn && current.state !== 'needs_second_stage') return current;
    const draw = last && goesOn ? { ...last, stage: 2 } : await start(review, options, reviewer);
    await insertDraw(database, draw);
    return stateOf(database, draw);
  });
}
