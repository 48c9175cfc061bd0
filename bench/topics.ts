import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_EMBEDDING_MODEL } from '../lib/config/pipeline.ts';
import { loadEmbedder } from '../lib/inference/embedder.ts';
import type { Benchmark } from './support/benchmark.ts';
import { spaced } from './support/data.ts';
import { type Cell, figure, printTable } from './support/report.ts';
import { adjustedMutualInformation } from './topics/agreement.ts';
import { BERTOPIC, bertopic } from './topics/bertopic.ts';
import { banking77, discoverIn, saidIn, star } from './topics/sets.ts';

const SETS = { Banking77: banking77, STAR: star };

/** Two fair ways to time the peer. They differ severalfold, so each gets a verdict. */
const CLOCKS = [
  {
    label: 'start to exit',
    clock: 'seconds',
    method: 'Each from start to exit, with its model on disk. Goldpan also opens its store and finds patterns.',
  },
  {
    label: 'against the fit alone',
    clock: 'fitSeconds',
    method: 'Goldpan from start to exit. BERTopic from its loaded model to its topics, which includes compiling UMAP.',
  },
] as const;

export const benchmark: Benchmark = async ({ folder, sized, report }) => {
  // The download is not timed.
  await loadEmbedder(DEFAULT_EMBEDDING_MODEL);
  const rows: Cell[][] = [];
  for (const [name, read] of Object.entries(SETS)) {
    const set = spaced(read(), sized(read().length));
    const labels = set.map(({ topic }) => topic);
    const ours = await discoverIn(mkdtempSync(join(folder, 'model')), set);
    const byWords = await discoverIn(mkdtempSync(join(folder, 'words')), set, ['--model', 'none']);
    const theirs = await bertopic(set.map(saidIn));
    const scoreOf = ({ topics }: { topics: unknown[] }): number => adjustedMutualInformation(topics, labels);
    for (const [tool, run] of Object.entries({ Goldpan: ours, 'Goldpan, by words': byWords, [BERTOPIC]: theirs })) {
      rows.push([name, tool, new Set<unknown>(run.topics).size, scoreOf(run), run.seconds]);
    }
    report({
      work: `Topics of ${name}`,
      peer: `${BERTOPIC}: ${figure(scoreOf(theirs))}`,
      goldpan: figure(scoreOf(ours)),
      value: scoreOf(ours) / scoreOf(theirs),
      unit: 'times its score',
      target: { atLeast: 1 },
      method: `Adjusted mutual information with the labels of ${figure(set.length)} conversations. Those without a topic count as one group. BERTopic reads the user's turns, unfiltered.`,
    });
    for (const { label, clock, method } of CLOCKS) {
      report({
        work: `\`discover\` on ${name}, ${label}`,
        peer: `${BERTOPIC}: ${figure(theirs[clock])} s`,
        goldpan: `${figure(ours.seconds)} s`,
        value: theirs[clock] / ours.seconds,
        unit: 'times as fast',
        target: { atLeast: 2 },
        method,
      });
    }
  }
  printTable(['Set', 'Tool', 'Groups', 'Adjusted mutual information', 'Seconds'], rows);
};
