import { z } from 'zod';
import { drawForReview } from '../../../evals/review/draw.ts';
import { nothing } from '../inputs.ts';
import { change, query } from '../route.ts';

export const HEALTH_ROUTES = {
  health: query(nothing, ({ health }) => health.recent()),

  /** With a margin, a new draw. Without, the second stage of the last. */
  draw: change('curate', z.object({ margin: z.number().optional() }), ({ review, by }, { margin }) =>
    drawForReview(review, { reviewer: by, margin, fresh: margin !== undefined }),
  ),
};
