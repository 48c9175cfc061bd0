import { loadParaphraseModel } from '../evals/contamination.ts';
import { contaminationConfig } from '../lib/config/pipeline.ts';
import { percent } from '../lib/domain/text.ts';
import { datasketch } from './similarity/datasketch.ts';
import { clusterInMemory, messagesIn, plantAll, scoreClusters } from './similarity/duplicates.ts';
import { LANGUAGES } from './similarity/languages.ts';
import { goldpanChecker, scoreLeaks, wordOverlap } from './similarity/leaks.ts';
import type { Benchmark } from './support/benchmark.ts';
import { readTexts } from './support/data.ts';
import { printTable } from './support/report.ts';

async function benchDuplicates(): Promise<void> {
  for (const source of ['gsm8k-background', 'banking77-queries']) {
    const rows = plantAll(readTexts(source), 2026);
    const texts = rows.map((row) => row.text);
    const found = {
      Goldpan: clusterInMemory(texts),
      'datasketch at 0.7': (await datasketch(texts, 0.7)).clusters,
      'datasketch at 0.9': (await datasketch(texts, 0.9)).clusters,
    };
    printTable(
      [
        `${source}, ${rows.length} rows`,
        'copies found',
        'other amount merged',
        'negation merged',
        'look-alike merged',
        'originals merged',
      ],
      Object.entries(found).map(([name, clusters]) => [
        name,
        ...Object.values(scoreClusters(rows, clusters)).map(percent),
      ]),
    );
  }
}

function benchLanguages(): void {
  const lines = Object.entries(LANGUAGES).map(([code, language]) => {
    const rows = plantAll(messagesIn(code), 2026, language);
    const { copy, lookAlike } = scoreClusters(rows, clusterInMemory(rows.map((row) => row.text)));
    return [code, percent(copy), percent(lookAlike)];
  });
  printTable(['MASSIVE, in lower case', 'copies found', 'look-alike merged'], lines);
}

async function benchLeaks(): Promise<void> {
  const model = await loadParaphraseModel(contaminationConfig.parse({}).model);
  if (model.unchecked) throw new Error(model.unchecked);
  for (const source of ['gsm8k-rephrased', 'disflqa', 'mmlu-rephrased']) {
    const lines = [];
    for (const [name, checker] of Object.entries({ Goldpan: goldpanChecker(model), '13-word overlap': wordOverlap })) {
      const started = performance.now();
      const { planted, verbatim, reworded, falseAlarms } = await scoreLeaks(source, checker);
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      lines.push([name, planted, ...[verbatim, falseAlarms[0], reworded, falseAlarms[1]].map(percent), seconds]);
    }
    printTable(
      [source, 'planted', 'verbatim found', 'false alarms', 'reworded found', 'false alarms', 'seconds'],
      lines,
    );
  }
}

export const benchmark: Benchmark = async () => {
  await benchDuplicates();
  benchLanguages();
  await benchLeaks();
};
