import { percent } from '../lib/domain/text.ts';
import type { TraceRecord } from '../lib/domain/trace.ts';
import { privacyConfig } from '../lib/privacy/config.ts';
import { createPrivacyFilter } from '../lib/privacy/filter.ts';
import { disjoint, splice } from '../lib/privacy/text/spans.ts';
import { presidio, scan } from './privacy/scanners.ts';
import type { Benchmark } from './support/benchmark.ts';
import { readRows, readTraces, sharedPath, spaced } from './support/data.ts';
import { printTable } from './support/report.ts';

const SOURCES = ['presidio', 'sgd', 'tau-airline', 'nemotron', 'kiji', 'gretel', 'e3jsi', 'privy', 'wnut17'];
/** Presidio would need a quarter of an hour for everything, so both are scored on evenly spaced samples. */
const ROWS = 300;
const TRACES = 20;

interface Row {
  readonly id: string | number;
  readonly text: string;
}

async function benchLabelled(): Promise<void> {
  const { score } = await import(sharedPath('tools/score-privacy.mjs'));
  const sources = SOURCES.map((name) => ({ name, rows: spaced(readRows<Row>(`pii/${name}`), ROWS) }));
  const texts = sources.flatMap(({ rows }) => rows.map(({ text }) => text));
  const found = [(await scan(texts)).spans, (await presidio(texts)).spans];
  const figures = sources.map(({ rows }) =>
    found.flatMap((spans): number[] => {
      const { recall, damage } = score(
        rows,
        rows.map(({ id }) => ({ id, spans: spans.shift() })),
      );
      return [recall, damage];
    }),
  );
  const means = [0, 1, 2, 3].map(
    (column) => figures.reduce((sum, row) => sum + (row[column] as number), 0) / figures.length,
  );
  const lines = [...figures, means].map((row, index) => [SOURCES[index] ?? 'mean', ...row.map(percent)]);
  printTable(['Labelled text', 'Goldpan recall', 'damage', 'Presidio recall', 'damage'], lines);
}

/** Every string of a trace but its id. */
function mapStrings(trace: TraceRecord, change: (text: string) => string): string {
  return JSON.stringify(trace, (key, value) =>
    typeof value === 'string' && key !== 'trace_id' ? change(value) : value,
  );
}

async function benchLeaks(traces: TraceRecord[]): Promise<void> {
  const { score } = await import(sharedPath('tools/score-traces.mjs'));
  const sample = spaced(traces, TRACES);
  const strings = new Set<string>();
  for (const trace of sample) {
    mapStrings(trace, (text) => {
      strings.add(text);
      return text;
    });
  }
  const { spans } = await presidio([...strings]);
  const redacted = new Map(
    [...strings].map((text, index) => [text, splice(text, disjoint(spans[index] ?? []), () => '<>')]),
  );
  const filter = createPrivacyFilter(privacyConfig.parse({}), Buffer.alloc(32));
  const byGoldpan = (trace: TraceRecord): string => JSON.stringify(filter.filterTrace(trace).value);
  const runs = [
    ['Goldpan', traces, byGoldpan],
    ['Goldpan', sample, byGoldpan],
    ['Presidio', sample, (trace: TraceRecord) => mapStrings(trace, (text) => redacted.get(text) as string)],
  ] as const;
  const lines = runs.map(([name, inputs, clean]) => {
    const stored = inputs.map((trace) => ({ trace_id: trace.trace_id, trace: clean(trace) }));
    const { leaked, leakyTraces, kept } = score(readRows('traces-expected'), stored);
    return [name, inputs.length, ...[leaked, leakyTraces, kept].map(percent)];
  });
  printTable(['Agent traces', 'traces', 'leaked', 'leaky traces', 'kept'], lines);
}

export const benchmark: Benchmark = async () => {
  await benchLabelled();
  await benchLeaks(readTraces());
};
