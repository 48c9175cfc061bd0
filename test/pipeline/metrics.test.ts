import { expect, test } from 'vitest';
import { loggable } from '../../lib/observability/logger.ts';
import { createMetrics } from '../../lib/observability/metrics.ts';
import { createStageObserver } from '../../pipeline/metrics.ts';
import { TRACE_STAGES } from '../../pipeline/topology.ts';
import { ASKS_FOR_PERSON } from '../support/sessions.ts';
import { freshStore, pipelineOn } from '../support/store.ts';
import { trace, traces } from '../support/traces.ts';

async function metricsOf(...batches) {
  const send = await pipelineOn(await freshStore(), { sampling: { success_rate: 0.25 } });
  const metrics = createMetrics();
  const observe = createStageObserver(metrics, TRACE_STAGES);
  for (const batch of batches) {
    for (const [stage, outcomes] of Object.entries(await send(batch))) observe({ stage, outcomes, seconds: 0 });
  }
  return (await metrics.registry.metrics()).split('\n').filter((line) => line.startsWith('goldpan_'));
}

test('outcomes become counts by stratum, field and category, and a repeat is no duplicate', async () => {
  const copies = ['a', 'b', 'c'].map((id) =>
    trace(id, { outcome: 'failure' }, `Refund my order, ${id}.li@example.com`),
  );
  expect(await metricsOf([...copies, ...traces(40)], [copies[0]])).toEqual(
    expect.arrayContaining([
      'goldpan_records_total{stage="sink",outcome="forward"} 44',
      'goldpan_sampler_kept_total{stratum="failure"} 4',
      'goldpan_sampler_seen_total{stratum="success"} 40',
      'goldpan_sampler_intended_total{stratum="success"} 10',
      'goldpan_privacy_hits_total{field="messages.user",category="email"} 4',
      expect.stringMatching(/^goldpan_privacy_scanned_total\{field="messages.user"\} [1-9]/),
      'goldpan_dedup_duplicates_total 2',
      'goldpan_rejected_total{stage="privacy",reason="filter_failed"} 0',
    ]),
  );
});

test('each signal has a count of the traces that show it', async () => {
  const lines = await metricsOf([trace('a', {}, ASKS_FOR_PERSON), trace('b')]);
  expect(lines).toContain('goldpan_sampler_signals_total{signal="asks_for_person"} 1');
  expect(lines).toContain('goldpan_sampler_signals_total{signal="tool_error"} 0');
});

test('no label comes from a trace, so more kinds of trace make no more series', async () => {
  const varied = (count) =>
    Array.from({ length: count }, (_, i) =>
      trace(`t${i}`, {
        outcome: 'failure',
        agent: `own-${i}`,
        topic: `own-${i}`,
        metadata: { [`own_${i}`]: 'mia@example.com' },
        messages: [{ role: `own-${i}`, content: 'mia@example.com', [`own_${i}`]: 'mia@example.com' }],
      }),
    );
  const [few, many] = [await metricsOf(varied(2)), await metricsOf(varied(50))];
  expect(many).toHaveLength(few.length);
  expect(many.join()).not.toMatch(/own[-_]\d/);
});

test('guarantee 3: the log of a bug holds its place, and not the data that it tripped over', async () => {
  const error = await Promise.resolve('mia\n@example.com')
    .then(JSON.parse)
    .catch((thrown) => thrown);
  expect(error.message).toContain('mia');
  expect(JSON.stringify(loggable(error))).not.toMatch(/mia|example/);
  expect(loggable(error).stack[0]).toMatch(/^at /);
});
