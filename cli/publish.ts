// `goldpan ingest` in a cluster: the records go to the first topic, and the services do the rest.

import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { OutageError } from '../lib/errors.ts';
import type { InputBatch } from '../lib/input/batches.ts';
import type { Source } from '../lib/input/sources.ts';
import { type Bus, openBus } from '../lib/kafka/bus.ts';
import { CHECKED, DEDUPED, FILTERED } from '../lib/kafka/topics/filtered.ts';
import { RAW } from '../lib/kafka/topics/raw.ts';
import { REVISITS } from '../lib/kafka/topics/revisits.ts';
import { SAMPLED } from '../lib/kafka/topics/sampled.ts';
import { SPANS } from '../lib/kafka/topics/spans.ts';
import { latestArrival } from '../lib/store/arrivals.ts';
import { hasOpenTraces } from '../lib/store/assembler-marks.ts';
import type { Database } from '../lib/store/database.ts';
import { createIngestTally } from '../lib/store/ingest-summary.ts';
import type { Context } from './context.ts';
import { EXIT, type ExitStatus } from './failure.ts';
import { describeIngest, totalsOf } from './ingest-report.ts';
import { startReading } from './reading.ts';
import { count } from './text.ts';

const CHAIN = [
  ['assembler', SPANS],
  ['sampler', RAW],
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

async function publish(
  context: Context,
  bus: Bus,
  sources: readonly Source[],
  onPublished: (batch: InputBatch) => Promise<unknown>,
): Promise<{ read: number; rejected: number }> {
  await Promise.all([bus.requireTopics([RAW]), bus.wire(RAW)]);
  return startReading(sources).run((await context.config()).gateway.drop, async (batch) => {
    // The sampler rejects these again and archives them, so this command needs neither keys nor ClickHouse.
    const unsound = batch.rejected.filter(({ rejection }) => rejection.reason !== 'too_large');
    await patiently(() => bus.publish(RAW, [...batch.records.map(({ value }) => value), ...unsound]));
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
  const tally = createIngestTally(database);
  const counts = await publish(context, bus, sources, ({ records, spans }) =>
    tally.add([...records, ...spans].map(({ value }) => identity.traceKey(value.trace_id))),
  );
  await waitForServices(bus, database);
  const result = { ...counts, dropped: new Map(), absorbed: 0, sampledNotStored: 0, ...(await tally.finish()) };
  context.print({ ...totalsOf(result), published: counts.read - counts.rejected }, () =>
    describeIngest(result, (performance.now() - started) / 1000),
  );
  return counts.rejected;
}

export async function runPublish(context: Context, sources: readonly Source[], wait: boolean): Promise<ExitStatus> {
  const bus = openBus();
  const rejected = await (wait ? publishAndWait : publishOnly)(context, bus, sources).finally(() => bus.close());
  return rejected > 0 ? EXIT.checkFailed : EXIT.fine;
}
