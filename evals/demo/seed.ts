// Fills a store with a few weeks of made-up work, so that every page of the workbench has something to show.

import { auditStore } from '../../governance/audit/audit.ts';
import type { Config } from '../../lib/config/schema.ts';
import { packagePath } from '../../lib/domain/package.ts';
import type { Source } from '../../lib/formats/files/sources.ts';
import { type Corpus, loadCorpus } from '../../lib/similarity/corpus.ts';
import { findVersion } from '../../lib/store/curation/versions.ts';
import type { Store } from '../../lib/store/open.ts';
import { draftFromCandidate } from '../cases/cut.ts';
import { editCase, retireCase } from '../cases/edit.ts';
import { type Curator, saveCase } from '../cases/save.ts';
import { freeze } from '../datasets/freeze.ts';
import { createReviewContext, type ReviewContext } from '../review/context.ts';
import { drawForReview } from '../review/draw.ts';
import { labelCandidate } from '../review/labels.ts';
import { reviewQueue } from '../review/queue.ts';
import { runGate } from '../runner/run.ts';
import { suiteOfVersion } from '../runner/suite.ts';
import type { CaseTemplate } from './templates.ts';
import { demoSource, REVIEWED_TRACES, templateOf } from './traces.ts';

const MARGIN = 0.15;

/**
 * Cuts a case for each case template. It takes the smallest open cluster, which leaves the large ones for the visitor.
 */
async function cutCases(review: ReviewContext, curator: Curator): Promise<string[]> {
  const { entries } = await reviewQueue(review, { limit: 1000 });
  const examples = new Map<CaseTemplate, string>();
  for (const { trace_id, trace_key, holdout } of entries) {
    const caseTemplate = templateOf(trace_id)?.caseTemplate;
    if (caseTemplate && !holdout) examples.set(caseTemplate, trace_key);
  }
  const ids: string[] = [];
  for (const [{ behavior, assertions, ...labels }, key] of examples) {
    const draft = await draftFromCandidate(curator.store, curator.config, key, {
      ...labels,
      turn: 1,
      behavior,
      assertions,
      reviewer: curator.by,
    });
    const save = async (): Promise<string> => (await saveCase(curator, draft, 0)).case.id;
    await labelCandidate(review, key, curator.by, { verdict: 'failure', failure_mode: labels.failureMode }, save);
    ids.push(draft.id);
  }
  return ids;
}

async function labelRandomDraw(review: ReviewContext, reviewer: string): Promise<void> {
  await drawForReview(review, { reviewer, margin: MARGIN });
  for (const { trace_id, trace_key } of (await reviewQueue(review, { draw: true, limit: 1000 })).entries) {
    const template = templateOf(trace_id);
    const failure_mode = template?.fault ?? template?.caseTemplate?.failureMode ?? '';
    if (template)
      await labelCandidate(review, trace_key, reviewer, { verdict: failure_mode ? 'failure' : 'fine', failure_mode });
  }
}

export const EXAMPLE_AGENT = packagePath('examples/support-agent/agent.ts');

const DATASET = 'bike-shop';
const NO_MODEL = { unchecked: 'The demo downloads no model.' };

type Ingest = (sources: Source[], options: { config: Config; store: Store; corpus: Corpus }) => Promise<unknown>;

interface Release {
  readonly name: string;
  /** Switches on the example agent's known fault. */
  readonly guesses?: true;
  /** The example agent has no index, so it then finds nothing. */
  readonly liveRetrieval?: true;
}

async function freezeAndRun(
  curator: Curator & { corpus: Corpus },
  note: string,
  releases: readonly Release[],
): Promise<void> {
  const { store, config, by, corpus } = curator;
  const frozen = await freeze(curator, { dataset: DATASET, note, corpus, model: NO_MODEL });
  if (frozen.outcome === 'refused') throw new Error(`The demo's cases were refused: ${frozen.problems[0]?.cause}`);
  const suite = await suiteOfVersion(store.database, DATASET);
  for (const { name, guesses, liveRetrieval } of releases) {
    process.env.SUPPORT_AGENT_GUESSES = guesses ? '1' : '';
    const plan = { suite, target: { module: EXAMPLE_AGENT }, systemVersion: name, liveRetrieval, startedBy: by };
    await runGate({ ...plan, settings: { ...config.run, trials: 3 } }, { store, privacy: config.privacy });
  }
  process.env.SUPPORT_AGENT_GUESSES = '';
}

/** Does nothing if the store already holds the demo. */
export async function seedDemo(store: Store, config: Config, ingest: Ingest): Promise<void> {
  if (await findVersion(store.database, DATASET)) return;
  console.error('Making up traces, cases, two dataset versions, and runs of the example agent.');
  const corpus = await loadCorpus(config.contamination.corpus);
  await ingest([demoSource(REVIEWED_TRACES)], { config, store, corpus });
  const curator = { store, config, by: 'demo', corpus };
  const review = createReviewContext(store, config);

  const [first = '', second = ''] = await cutCases(review, curator);
  await freezeAndRun(curator, 'The first failures from production.', [
    { name: 'agent-1.0', guesses: true, liveRetrieval: true },
    { name: 'agent-1.1', guesses: true },
    { name: 'agent-1.2' },
  ]);

  await cutCases(review, curator);
  await editCase(curator, { id: first }, () => [[['tags'], ['launch-blocker']]]);
  await retireCase(curator, { id: second }, 'duplicate');
  await freezeAndRun(curator, 'More wordings of each failure.', [
    { name: 'agent-1.2' },
    { name: 'agent-1.3', liveRetrieval: true },
    { name: 'agent-1.4', guesses: true },
  ]);

  await labelRandomDraw(review, curator.by);
  await auditStore(store, config.privacy, { model: false });
}
