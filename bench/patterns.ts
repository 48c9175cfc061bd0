import { Readable } from 'node:stream';
import { listPatterns, updatePatterns } from '../insights/patterns/index.ts';
import { toConfig } from '../lib/config/schema.ts';
import { percent } from '../lib/domain/text.ts';
import { openStore, type Store } from '../lib/store/open.ts';
import { ingest } from '../pipeline/embedded/ingest.ts';
import { raisedIn } from './patterns/months.ts';
import { CAME_WITH_PROMPT, plantedMonth, recovery, START } from './patterns/planted.ts';
import type { Bench, Benchmark } from './support/benchmark.ts';
import { printTable } from './support/report.ts';
import { median, secondsOf } from './support/timing.ts';

const config = toConfig();

async function ingestRecords(store: Store, records: Iterable<object>): Promise<void> {
  function* lines(): Generator<Buffer> {
    for (const record of records) yield Buffer.from(`${JSON.stringify(record)}\n`);
  }
  await ingest([{ name: 'planted', size: 1, open: () => Readable.from(lines()) }], { config, store });
}

async function benchPlanted(store: Store, { seed, report }: Bench): Promise<void> {
  await ingestRecords(store, plantedMonth(seed, 3000));
  await updatePatterns(store, config);
  const { patterns } = await listPatterns(store);
  const found = recovery(
    plantedMonth(seed, 3000),
    await store.database.rows('SELECT trace_id, pattern_id FROM goldpan.candidates'),
  );
  const rows = found.map(({ kind, pattern_id, whole, pure }) => {
    const { title = '', trend = '', linked_to = [] } = patterns.find(({ id }) => id === pattern_id) ?? {};
    const note = kind === CAME_WITH_PROMPT ? ' (came with v8)' : '';
    return [kind + note, title, percent(whole), percent(pure), trend, linked_to.join(' ')];
  });
  printTable(['planted', 'title', 'whole', 'pure', 'trend', 'linked to'], rows);
  const value = 100 * Math.min(...found.flatMap(({ whole, pure }) => [whole, pure]));
  report({
    work: 'Planted patterns, the least whole or pure',
    goldpan: percent(value / 100),
    value,
    unit: '%',
    target: { atLeast: 90 },
  });
}

async function benchMonths({ database }: Store, { seed, sized, report }: Bench): Promise<void> {
  async function monthsWhere(
    months: number,
    rise: number,
    holds: (raised: Awaited<ReturnType<typeof raisedIn>>) => boolean,
  ): Promise<number> {
    let found = 0;
    for (let i = 0; i < months; i++) if (holds(await raisedIn(database, { seed: seed * 1000 + i, rise }))) found++;
    return found;
  }
  const [quiet, changed] = [sized(100), sized(20)];
  const alarms = await monthsWhere(quiet, 1, (raised) => raised.length > 0);
  const rows = [['none', quiet, alarms]];
  for (const rise of [2, 3]) {
    const isFound = await monthsWhere(changed, rise, (raised) =>
      raised.some(({ id, trend }) => id === 'p-0' && trend === 'rising'),
    );
    rows.push([`3% of traffic becomes ${3 * rise}%`, changed, isFound]);
  }
  printTable(['change', 'months', 'raised'], rows);
  const value = (100 * alarms) / quiet;
  report({
    work: 'Months with no change that raise anything',
    goldpan: `${alarms} of ${quiet}`,
    value,
    unit: '%',
    target: { atMost: 5 },
  });
}

async function benchVolume(store: Store, { seed, sized, report }: Bench): Promise<void> {
  await ingestRecords(store, plantedMonth(seed, sized(110_000), 0.125));
  const [{ failures } = { failures: 0 }] = await store.database.rows<{ failures: number }>(
    "SELECT count() AS failures FROM goldpan.trace_facts WHERE stratum NOT IN ('success', 'unknown')",
  );
  async function update(): Promise<void> {
    await ingestRecords(store, [{ trace_id: `late ${Math.random()}`, outcome: 'failure', timestamp: START }]);
    await updatePatterns(store, config);
  }
  const steps = { 'first grouping': update, 'grouping again': update, 'first list': () => listPatterns(store) };
  const rows = [];
  for (const [name, step] of Object.entries(steps)) {
    const seconds = await secondsOf(step);
    rows.push([name, failures, seconds.toFixed(1), Math.round(process.memoryUsage().heapUsed / 1e6)]);
  }
  printTable(['step', 'failures', 'seconds', 'heap after it in MB'], rows);
  const { seconds } = await median(9, async () => ({
    seconds: await secondsOf(() => listPatterns(store, { limit: 20, recent: true })),
  }));
  report({
    work: `The list, with ${failures} failures`,
    goldpan: `${Math.round(seconds * 1000)} ms`,
    value: seconds * 1000,
    unit: 'ms',
    target: { atMost: 200 },
  });
}

export const benchmark: Benchmark = async (bench) => {
  for (const part of [benchPlanted, benchMonths, benchVolume]) {
    const store = await openStore({ dataFolder: `${bench.folder}/${part.name}` });
    await part(store, bench).finally(store.close);
  }
};
