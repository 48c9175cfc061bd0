// Trains again as labels come, and keeps every candidate scored.
import type { LiveProcess } from '../../lib/observability/live.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { countKnown } from '../../lib/store/insights/risk-examples.ts';
import {
  dropOutdatedModel,
  hasLearnedRisks,
  learningChanges,
  modelVersion,
  readModel,
  whileTraining,
} from '../../lib/store/insights/risk-model.ts';
import type { Enricher, Enrichment } from '../../lib/store/traces/enrichment.ts';
import { knowledgeOf, type LastTraining, lastTraining, retrain } from './learn.ts';
import { MODEL_FORMAT } from './model.ts';
import { scoringWith } from './scoring.ts';

/** Each new model scores every candidate again, so a larger store waits longer between two. */
const PAUSE_MS = { least: 3000, aCandidate: 10 };

const isResting = ({ at, learning }: LastTraining): boolean =>
  Date.now() - at < Math.max(PAUSE_MS.least, learning.candidates * PAUSE_MS.aCandidate);

export function riskEnricher(database: Database, { logger, metrics, shutdown }: LiveProcess): Enricher {
  let last: LastTraining | undefined;
  let enrichment: Enrichment | undefined;
  let seen = { stamp: '', whileResting: false };

  metrics.gauge(
    'risk_auc',
    'How well each ranking told known failures apart, when last trained.',
    ['ranking'],
    (gauge) => {
      gauge.reset();
      const quality = last?.learning.quality;
      if (!quality) return;
      gauge.set({ ranking: 'learned' }, quality.auc);
      gauge.set({ ranking: 'signals' }, quality.signals_auc);
    },
  );

  async function isDue(): Promise<boolean> {
    // Another replica, or `goldpan learn`, may have trained since.
    last = await lastTraining(database);
    if (last?.format !== MODEL_FORMAT) return true;
    const { version } = last.learning;
    if (((await modelVersion(database)) ?? null) !== version) return true;
    // A pass that was under way when its model went may have written risks since.
    if (version === null && (await hasLearnedRisks(database))) return true;
    if (isResting(last)) return false;
    return (await dropOutdatedModel(database)) || knowledgeOf(await countKnown(database)) !== last.knowledge;
  }

  async function trainIfDue(): Promise<void> {
    if (!(await isDue())) return;
    const { status, version, examples, quality } = await retrain(database, shutdown);
    if (quality) logger.info({ status, version, examples, ...quality }, 'Trained the model of failure.');
    last = await lastTraining(database);
  }

  return {
    name: 'risk',
    async prepare() {
      const now = { stamp: (await learningChanges(database)).stamp, whileResting: !!last && isResting(last) };
      if (now.stamp === seen.stamp && now.whileResting === seen.whileResting) return enrichment;
      if (await isDue()) await whileTraining(database, trainIfDue);
      if ((await modelVersion(database)) !== enrichment?.version) {
        const model = await readModel(database);
        enrichment = model && scoringWith(model);
      }
      seen = { stamp: now.stamp, whileResting: now.whileResting || (!!last && isResting(last)) };
      return enrichment;
    },
  };
}
