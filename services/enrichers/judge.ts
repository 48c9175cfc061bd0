// The production judge as background work.
import { setTimeout as sleep } from 'node:timers/promises';
import { judgeCandidates } from '../../insights/judge/judge.ts';
import type { Config } from '../../lib/config/schema.ts';
import type { Judgement } from '../../lib/domain/model-label.ts';
import { CallError } from '../../lib/http/post.ts';
import type { LiveProcess } from '../../lib/observability/live.ts';
import { changesOf } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';
import { keepCurrent } from './runner.ts';

/** Time alone brings work too: a new day's budget, and another attempt at a candidate. */
const LOOK_AGAIN_MS = 600_000;
const FIRST_PAUSE_MS = 15_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** Does nothing unless a judge is configured. */
export function keepJudged(live: LiveProcess, store: Store, config: Config): void {
  if (!config.judge.base_url) return;
  const verdicts = live.metrics.counter('judge_verdicts_total', 'Candidates that the production judge read.', [
    'verdict',
  ]);
  let failedPasses = 0;
  let resumeAt = 0;

  async function run(stop: AbortSignal): Promise<number> {
    await sleep(Math.max(0, resumeAt - Date.now()), undefined, { signal: stop });
    let judged = 0;
    function onJudged({ verdict, problem }: Judgement): void {
      verdicts.inc({ verdict: problem ? 'none' : verdict });
      judged++;
      if (!problem) failedPasses = 0;
    }
    try {
      await judgeCandidates(store, config, { stop, onJudged });
      return judged;
    } catch (error) {
      const asked = (error instanceof CallError && error.retryAfterMs) || 0;
      resumeAt = Date.now() + Math.min(LONGEST_PAUSE_MS, Math.max(asked, FIRST_PAUSE_MS * 2 ** failedPasses++));
      throw error;
    }
  }

  keepCurrent(live, {
    name: 'judge',
    async prepare() {
      const { stamp } = await changesOf(store.database, ['traces']);
      return { stamp: `${stamp} ${Math.floor(Date.now() / LOOK_AGAIN_MS)}`, run };
    },
  });
}
