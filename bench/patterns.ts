import { join } from 'node:path';
import { listPatterns, type Pattern, type PatternList } from '../insights/patterns/index.ts';
import { sumOf } from '../lib/domain/collections.ts';
import { percent } from '../lib/domain/text.ts';
import { openStore, type Store } from '../lib/store/open.ts';
import { raisedIn } from './patterns/months.ts';
import { CAME_WITH_PROMPT, plantedMonth, recovery } from './patterns/planted.ts';
import type { Bench, Benchmark } from './support/benchmark.ts';
import { goldpan } from './support/commands.ts';
import { printTable } from './support/report.ts';
import { median, secondsOf } from './support/timing.ts';
import { writeLines } from './support/traces.ts';

async function ingest(data: string, records: Iterable<object>): Promise<void> {
  writeLines(`${data}.jsonl`, records);
  await goldpan(['ingest', `${data}.jsonl`, '--data', data]);
}

async function withStore(dataFolder: string, work: (store: Store) => Promise<void>): Promise<void> {
  const store = await openStore({ dataFolder });
  await work(store).finally(store.close);
}

async function benchPlanted({ folder, seed, report }: Bench): Promise<void> {
  const data = join(folder, 'planted');
  const month = [...plantedMonth(seed, 3000)];
  await ingest(data, month);
  const { patterns }: PatternList = JSON.parse((await goldpan(['patterns', '--json', '--data', data])).output);
  const { output } = await goldpan(['sql', 'SELECT trace_id, pattern_id FROM candidates FORMAT JSON', '--data', data]);
  const found = recovery(month, JSON.parse(output).data);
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
  async function monthsWhere(months: number, rise: number, holds: (raised: Pattern[]) => boolean): Promise<number> {
    let found = 0;
    for (let i = 0; i < months; i++)
      if (holds(await raisedIn(database, { seed: seed * 1000 + i, rise, users: i % 4 === 0 ? 40 : 4000 }))) found++;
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

async function benchVolume({ folder, seed, sized, report }: Bench): Promise<void> {
  const data = join(folder, 'volume');
  const rows: (string | number)[][] = [];
  async function group(step: string): Promise<void> {
    const { seconds, cpuSeconds, peakMegabytes } = await goldpan(['patterns', '--data', data]);
    rows.push([step, seconds, cpuSeconds, peakMegabytes]);
  }
  await ingest(data, plantedMonth(seed, sized(110_000), 0.125));
  await group('All are new');
  await ingest(
    data,
    [...plantedMonth(seed, 100, 0.125)].map((trace, i) => ({ ...trace, trace_id: `late-${i}` })),
  );
  await group('100 are new');
  await withStore(data, async (store) => {
    const list = (): Promise<PatternList> => listPatterns(store, { limit: 20, recent: true });
    const failures = sumOf((await list()).patterns, ({ traces }) => traces);
    printTable([`goldpan patterns, on ${failures} failures`, 'Seconds', 'CPU seconds', 'Peak MB'], rows);
    const value = 1000 * (await median(9, async () => ({ seconds: await secondsOf(list) }))).seconds;
    report({
      work: 'The list, for a page',
      goldpan: `${Math.round(value)} ms`,
      value,
      unit: 'ms',
      target: { atMost: 200 },
    });
  });
}

export const benchmark: Benchmark = async (bench) => {
  await benchPlanted(bench);
  await withStore(join(bench.folder, 'months'), (store) => benchMonths(store, bench));
  await benchVolume(bench);
};
