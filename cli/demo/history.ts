// A few weeks of a team's work, so that every page of the workbench has something to show.

import { editCase, retireCase } from '../../evals/cases/edit.ts';
import type { Curator } from '../../evals/cases/save.ts';
import { freeze } from '../../evals/datasets/freeze.ts';
import { createReviewContext } from '../../evals/review/context.ts';
import { runGate } from '../../evals/runner/run.ts';
import { suiteOfVersion } from '../../evals/runner/suite.ts';
import { auditStore } from '../../governance/audit/audit.ts';
import type { Config } from '../../lib/config/schema.ts';
import { packagePath } from '../../lib/domain/package.ts';
import { type Corpus, loadCorpus } from '../../lib/similarity/corpus.ts';
import { findVersion } from '../../lib/store/curation/versions.ts';
import type { Store } from '../../lib/store/open.ts';
import { ingest } from '../ingest.ts';
import { demoSource, REVIEWED_TRACES } from './records.ts';
import { cutCases, labelADraw } from './review.ts';

export const EXAMPLE_AGENT = packagePath('examples/support-agent/agent.ts');

const DATASET = 'bike-shop';
const NO_MODEL = { unchecked: 'The demo downloads no model.' };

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

/** Does nothing to a store that has been through it. */
export async function playHistory(store: Store, config: Config): Promise<void> {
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

  await labelADraw(review, curator.by);
  await auditStore(store, config.privacy, { model: false });
}
