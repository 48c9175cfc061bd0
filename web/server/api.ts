import { z } from 'zod';
import { FAILURE_MODES, failureModes } from '../../evals/cases/taxonomy.ts';
import { drawForReview } from '../../evals/review/draw.ts';
import { holderName } from '../../evals/review/queue.ts';
import { change, noInput, query } from './route.ts';
import { CASE_ROUTES } from './routes/cases.ts';
import { DATASET_ROUTES } from './routes/datasets.ts';
import { OVERVIEW_ROUTES } from './routes/overview.ts';
import { PRIVACY_ROUTES } from './routes/privacy.ts';
import { REVIEW_ROUTES } from './routes/review.ts';
import { RUN_ROUTES } from './routes/runs.ts';
import { TRACE_ROUTES } from './routes/traces.ts';

const SESSION_ROUTES = {
  session: query(noInput, async ({ by, roles, hasToken, config, review }) => ({
    name: by,
    claims_as: holderName(review, by),
    roles: [...roles],
    has_token: hasToken,
    failure_modes: failureModes(config.curation).map((mode) => ({ mode, meaning: FAILURE_MODES[mode] })),
    is_taxonomy_closed: config.curation.failure_modes !== undefined,
    targets: Object.keys(config.workbench.targets),
  })),
};

const HEALTH_ROUTES = {
  health: query(noInput, ({ health }) => health.recent()),

  /** With a margin, a new draw. Without, the second stage of the last. */
  draw: change('curate', z.object({ margin: z.number().optional() }), ({ review, by }, { margin }) =>
    drawForReview(review, { reviewer: by, margin, fresh: margin !== undefined }),
  ),
};

/** The page takes its types from this table, so the two cannot drift apart. */
export const API = {
  ...SESSION_ROUTES,
  ...OVERVIEW_ROUTES,
  ...TRACE_ROUTES,
  ...REVIEW_ROUTES,
  ...CASE_ROUTES,
  ...DATASET_ROUTES,
  ...RUN_ROUTES,
  ...HEALTH_ROUTES,
  ...PRIVACY_ROUTES,
};

type Api = typeof API;
type Name = keyof Api;

export type QueryName = { [N in Name]: Api[N]['method'] extends 'GET' ? N : never }[Name];
export type ChangeName = Exclude<Name, QueryName>;
export type Input<N extends Name> = z.input<Api[N]['input']> & object;
export type Output<N extends Name> = Awaited<ReturnType<Api[N]['answer']>>;
