import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FILTERED, SAMPLED } from '../../../../lib/kafka/topics.ts';
import { runs } from '../../../support/runs.ts';
import { freshStore, pipelineOn } from '../../../support/store.ts';
import { wireOf } from '../../kafka/wires.ts';
import { damaged, expectNoLeak } from './mutate.ts';
import { FULL_RECORD } from './samples.ts';

test.each([
  ['sampler', SAMPLED],
  ['privacy', FILTERED],
])('what the %s stage wrote is rejected once damaged, or can be written again', async (stage, topic) => {
  const outcomes = await (await pipelineOn(await freshStore()))([FULL_RECORD]);
  const wire = await wireOf(topic);
  const sound = wire.encode(outcomes[stage][0].value);
  const property = fc.asyncProperty(damaged(sound), async (message) => {
    const value = await wire.decodeOne(message);
    if (value.kind === 'reject') expectNoLeak(value.detail);
    else expect(wire.encode(value)).toBeInstanceOf(Buffer);
  });
  await fc.assert(property, runs(300));
});
