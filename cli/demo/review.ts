// Stands in for a reviewer. Each verdict comes from the script of the scene.
import { draftFromCandidate } from '../../evals/cases/cut.ts';
import { caseOf } from '../../evals/cases/render.ts';
import { type Curator, saveCase } from '../../evals/cases/save.ts';
import type { ReviewContext } from '../../evals/review/context.ts';
import { drawForReview } from '../../evals/review/draw.ts';
import { labelCandidate } from '../../evals/review/labels.ts';
import { reviewQueue } from '../../evals/review/queue.ts';
import { sceneOf } from './records.ts';
import type { Lesson } from './scene.ts';

const MARGIN = 0.15;

/** Cuts a case for each lesson from the smallest open cluster that teaches it, which leaves the large ones to the visitor. */
export async function cutCases(review: ReviewContext, curator: Curator): Promise<string[]> {
  const { entries } = await reviewQueue(review, { limit: 1000 });
  const examples = new Map<Lesson, string>();
  for (const { trace_id, trace_key, holdout } of entries) {
    const lesson = sceneOf(trace_id)?.lesson;
    if (lesson && !holdout) examples.set(lesson, trace_key);
  }
  const ids: string[] = [];
  for (const [{ behavior, assertions, ...labels }, key] of examples) {
    const draft = await draftFromCandidate(curator.store, curator.config.curation, key, {
      ...labels,
      turn: 1,
      reviewer: curator.by,
    });
    const save = async (): Promise<string> =>
      (await saveCase(curator, caseOf({ ...draft, expected: { behavior }, assertions }), 0)).case.id;
    await labelCandidate(review, key, curator.by, { verdict: 'failure', failure_mode: labels.failureMode }, save);
    ids.push(draft.id);
  }
  return ids;
}

export async function labelADraw(review: ReviewContext, reviewer: string): Promise<void> {
  await drawForReview(review, { reviewer, margin: MARGIN });
  for (const { trace_id, trace_key } of (await reviewQueue(review, { draw: true, limit: 1000 })).entries) {
    const scene = sceneOf(trace_id);
    const failure_mode = scene?.fault ?? scene?.lesson?.failureMode ?? '';
    if (scene)
      await labelCandidate(review, trace_key, reviewer, { verdict: failure_mode ? 'failure' : 'fine', failure_mode });
  }
}
