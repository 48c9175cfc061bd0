import { deserialize } from 'node:v8';
import { sumOf } from '../../lib/domain/collections.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import { LEARNED_RISKS, type StoredModel } from '../../lib/store/insights/risk-model.ts';
import type { Enrichment } from '../../lib/store/traces/enrichment.ts';
import { defineTask } from '../../lib/workers/pool.ts';
import { type RiskModel, score } from './model.ts';
import { profileOf, readTrace } from './profile.ts';
import { reasonsFor } from './reasons.ts';

interface LearnedRisk {
  readonly risk: number;
  readonly reasons: readonly string[];
}

function scoreTraces({ bytes, traces }: { bytes: Uint8Array; traces: readonly string[] }): LearnedRisk[] {
  const model: RiskModel = deserialize(bytes);
  return traces.map((trace) => {
    const reading = readTrace(JSON.parse(trace));
    const scored = score(model, profileOf(reading));
    return { risk: scored.risk, reasons: scored.risk > model.usualRisk ? reasonsFor(model, reading, scored) : [] };
  });
}

const scoreOnPool = defineTask(import.meta.url, scoreTraces);

/** The model crosses to a thread with each stretch. A longer one would keep arriving traces waiting for that thread. */
const AT_A_STRETCH = { bytes: 2 * MEGABYTE, items: 250 };

export function scoringWith({ version, bytes }: StoredModel): Enrichment {
  return {
    ...LEARNED_RISKS,
    version,
    atAStretch: AT_A_STRETCH,
    enrich(candidates) {
      const traces = candidates.map(({ trace }) => trace);
      return scoreOnPool({ bytes, traces }, bytes.length + sumOf(traces, ({ length }) => length));
    },
  };
}
