// `goldpan ingest` in a cluster: the records go to the first topic, and the services do the rest.

import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { groupBy } from '../lib/domain/collections.ts';
import { OutageError } from '../lib/domain/errors.ts';
import { isRejection } from '../lib/domain/stage.ts';
import type { InputBatch } from '../lib/formats/files/batches.ts';
import type { Source } from '../lib/formats/files/sources.ts';
import { type Bus, openBus } from '../lib/kafka/bus.ts';
import {
  CHECKED,
  DEAD_LETTERS,
  DEDUPED,
  type DeadLetter,
  FILTERED,
  RAW,
  REFUSED,
  REVISITS,
  SAMPLED,
  SPANS,
} from '../lib/kafka/topics.ts';
import { hasOpenTraces, latestArrival } from '../lib/store/archive/arrivals.ts';
import type { Database } from '../lib/store/connection/database.ts';
import { createIngestTally } from '../lib/store/traces/ingest-summary.ts';
import type { Context } from './context.ts';
import { EXIT, type ExitStatus } from './failure.ts';
import { describeIngest, totalsOf } from './ingest-report.ts';
import { startReading } from './reading.ts';
import { count } from './text.ts';

const CHAIN = [
  ['assembler', SPANS],
  ['sampler', RAW],
  ['sampler', REFUSED],
  ['sampler', REVISITS],
  ['privacy', SAMPLED],
  ['dedup', FILTERED],
  ['contamination', DEDUPED],
  ['sink', CHECKED],
] as const;

const POLL_MS = 250;
const POLLS_BEFORE_NOTICE = 40;

/** Long enough for a broker to restart. */
const patiently = <Result>(work: () => Promise<Result>): Promise<Result> =>
  pRetry(work, { retries: 60, maxTimeout: 3000, maxRetryTime: 120_000, shouldRetry: (e) => e instanceof OutageError });

/** Each stage forwards before it commits, so once one has caught up, all that it owed stands in the next topic. */
async function waitForServices(bus: Bus, database: Database): Promise<void> {
  for (const [service, { name }] of CHAIN) {
    const positions = () => patiently(() => bus.admin.positions(bus.fullName(service), [bus.fullName(name)]));
    const ends = new Map((await positions()).map(({ partition, end }) => [partition, end]));
    for (let poll = 1; (await positions()).some((at) => at.committed < (ends.get(at.partition) ?? 0)); poll++) {
      if (poll === POLLS_BEFORE_NOTICE) console.error(`Waiting for the ${service} service.`);
      await sleep(POLL_MS);
    }
    // The assembler alone commits before it forwards, and its marks show how far it has come.
    const archivedBy = service === 'assembler' ? await latestArrival(database) : 0;
    while (archivedBy > 0 && (await hasOpenTraces(database, archivedBy))) await sleep(POLL_MS);
  }
}

/** By partition. */
async function deadLetterEnds(bus: Bus): Promise<Map<number, number>> {
  const positions = await patiently(() =>
    bus.admin.positions(bus.fullName('sampler'), [bus.fullName(DEAD_LETTERS.name)]),
  );
  return new Map(positions.map(({ partition, end }) => [partition, end]));
}

/** Those of records that could be read. A record that a service handled twice has two letters, and counts once. */
async function deadLettersSince(bus: Bus, starts: ReadonlyMap<number, number>): Promise<DeadLetter[]> {
  const wire = await bus.wire(DEAD_LETTERS);
  const letters = new Map<string, DeadLetter>();
  for (const [partition, end] of await deadLetterEnds(bus)) {
    const start = starts.get(partition) ?? 0;
    const offsets = Array.from({ length: end - start }, (_, i) => start + i);
    for await (const { value } of bus.reread(bus.fullName(DEAD_LETTERS.name), partition, offsets)) {
      const [letter] = await wire.decode([value]);
      if (letter && !isRejection(letter) && letter.trace_key) letters.set(letter.id, letter);
    }
  }
  return [...letters.values()];
}

async function publish(
  context: Context,
  bus: Bus,
  sources: readonly Source[],
  onPublished: (batch: InputBatch) => Promise<unknown>,
): Promise<{ read: number; rejected: number }> {
  await Promise.all([bus.requireTopics([RAW, REFUSED]), bus.wire(RAW)]);
  return startReading(sources).run((await context.config()).gateway.drop, async (batch) => {
    await patiently(() => bus.publish(REFUSED, batch.rejected));
    await patiently(() =>
      bus.publish(
        RAW,
        batch.records.map(({ value }) => value),
      ),
    );
    await patiently(() =>
      bus.publish(
        SPANS,
        batch.spans.map(({ value }) => value),
      ),
    );
    await onPublished(batch);
  });
}

async function publishOnly(context: Context, bus: Bus, sources: readonly Source[]): Promise<number> {
  const { read, rejected } = await publish(context, bus, sources, async () => {});
  const unknown = { sampled: null, stored: null, duplicates: null, contaminated: null };
  context.print(
    { read, published: read - rejected, ...unknown, rejected },
    () => `Published ${count(read - rejected, 'record')} to ${bus.fullName(RAW.name)}, and rejected ${rejected}.`,
  );
  return rejected;
}

async function publishAndWait(context: Context, bus: Bus, sources: readonly Source[]): Promise<number> {
  const started = performance.now();
  const { database, identity } = await context.store();
  const lettersBefore = await deadLetterEnds(bus);
  const tally = createIngestTally(database);
  const counts = await publish(context, bus, sources, ({ records, spans }) =>
    tally.add([...records, ...spans].map(({ value }) => identity.traceKey(value.trace_id))),
  );
  await waitForServices(bus, database);
  const letters = await patiently(() => deadLettersSince(bus, lettersBefore));
  const own = await tally.among(letters.map(({ trace_key }) => trace_key));
  const rejections = letters.filter(({ trace_key }) => own.has(trace_key));
  for (const [detail, { length }] of groupBy(rejections, (letter) => letter.detail)) {
    console.error(`A service rejected ${count(length, 'record')}: ${detail}`);
  }
  const rejected = counts.rejected + rejections.length;
  const result = {
    ...counts,
    rejected,
    dropped: new Map(),
    absorbed: 0,
    sampledNotStored: 0,
    ...(await tally.finish()),
  };
  context.print({ ...totalsOf(result), published: counts.read - counts.rejected }, () =>
    describeIngest(result, (performance.now() - started) / 1000),
  );
  return rejected;
}

export async function runPublish(context: Context, sources: readonly Source[], wait: boolean): Promise<ExitStatus> {
  const bus = openBus();
  const rejected = await (wait ? publishAndWait : publishOnly)(context, bus, sources).finally(() => bus.close());
  return rejected > 0 ? EXIT.checkFailed : EXIT.fine;
}
