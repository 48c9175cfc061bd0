// How well `goldpan learn` ranks the shared runs after 150 known outcomes, beside simpler rankings.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { sumOf } from '../../lib/domain/collections.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { auc } from '../../lib/statistics/ranking.ts';
import type { Bench } from '../support/benchmark.ts';
import { goldpan } from '../support/commands.ts';
import { parseLines, readTraces } from '../support/data.ts';
import { figure, printTable } from '../support/report.ts';
import { writeLines } from '../support/traces.ts';
import { fitTfIdf } from './tfidf.ts';

const KNOWN = 150;
const DRAWS = 5;
const RANKINGS = ['Message count', 'Signals', 'TF-IDF', 'Learned'] as const;

interface Scored {
  readonly run: TraceRecord;
  readonly scores: readonly number[];
}

const hasFailed = ({ outcome }: TraceRecord): boolean => outcome !== 'success';

/** A third of the tasks. Their runs had no part in choosing the model's features or settings. */
const isSetAside = ({ agent, metadata }: TraceRecord): boolean =>
  (hash('md5', `${agent}${metadata?.task_id}`, 'buffer')[0] ?? 0) % 3 === 0;

const PARTS: Readonly<Record<string, (run: TraceRecord) => boolean>> = {
  All: () => true,
  'Tasks set aside': isSetAside,
  airline: ({ agent }) => agent === 'airline',
  retail: ({ agent }) => agent === 'retail',
  telecom: ({ agent }) => agent === 'telecom',
};

/** The runs whose outcome was withheld, each with a score for every ranking. */
async function scoreDraw(folder: string, runs: readonly TraceRecord[], draw: string): Promise<Scored[]> {
  const placeOf = ({ trace_id }: TraceRecord): string => hash('md5', `${draw} ${trace_id}`);
  const shuffled = runs.toSorted((a, b) => placeOf(a).localeCompare(placeOf(b)));
  const [known, withheld] = [shuffled.slice(0, KNOWN), shuffled.slice(KNOWN)];
  const sent = [...known, ...withheld.map((run) => ({ ...run, outcome: undefined, error: undefined }))];
  const file = join(folder, 'learned.jsonl');
  writeLines(
    file,
    sent.map((run) => ({ ...run, metadata: undefined })),
  );
  const command = (...args: string[]) => goldpan(['--data', `learned-${draw}`, ...args], { cwd: folder });
  await command('ingest', file, '--success-rate', '1');
  await command('learn');
  const { output } = await command(
    'sql',
    'SELECT trace_id, f.risk AS signals, c.risk AS learned FROM candidates c JOIN trace_facts f USING trace_id',
  );
  const rows = parseLines<{ trace_id: string; signals: number; learned: number }>(output);
  const risks = new Map(rows.map((row) => [row.trace_id, row]));
  const baseline = fitTfIdf(known, known.map(hasFailed));
  return withheld.map((run) => {
    const { signals = 0, learned = 0 } = risks.get(run.trace_id) ?? {};
    return { run, scores: [run.messages.length, signals, baseline(run), learned] };
  });
}

function meanAucs(draws: readonly Scored[][], isPart: (run: TraceRecord) => boolean): number[] {
  const parts = draws.map((scored) => scored.filter(({ run }) => isPart(run)));
  const aucOf = (part: Scored[], ranking: number): number =>
    auc(
      part.map(({ scores }) => scores[ranking] ?? 0),
      part.map(({ run }) => hasFailed(run)),
    );
  return RANKINGS.map((_, ranking) => sumOf(parts, (part) => aucOf(part, ranking)) / parts.length);
}

export async function benchLearned({ folder, seed, sized, report }: Bench): Promise<void> {
  // A copy of a known run would be too easy.
  const started = readTraces<TraceRecord>().filter(({ messages }) => messages.length > 0);
  const runs = [...new Map(started.map((run) => [JSON.stringify(run.messages), run])).values()];
  const draws: Scored[][] = [];
  for (let draw = 0; draw < sized(DRAWS); draw++) draws.push(await scoreDraw(folder, runs, `${seed}-${draw}`));
  printTable(
    [`AUC after ${KNOWN} outcomes`, ...RANKINGS],
    Object.entries(PARTS).map(([name, isPart]) => [name, ...meanAucs(draws, isPart)]),
  );
  const [length = 0, , tfIdf = 0, learned = 0] = meanAucs(draws, isSetAside);
  report({
    work: `Failures ranked after ${KNOWN} known outcomes`,
    peer: `Message count ${figure(length)}, TF-IDF ${figure(tfIdf)}`,
    goldpan: figure(learned),
    value: learned,
    unit: 'AUC',
    target: { atLeast: 0.8 },
    method:
      `\`ingest\` and \`learn\` on ${runs.length} distinct shared runs without metadata, of which ${KNOWN} at random keep ` +
      `their outcome. The other runs of the tasks set aside are ranked. Mean of ${draws.length} draws.`,
  });
}
