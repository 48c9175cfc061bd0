import { fastify } from 'fastify';
import { goldpan, type Measured } from '../support/commands.ts';

/**
 * In an order in which each finds what it needs. A `!` allows exit status 1: a check that fails, or rejected records.
 * `setup` and `service` are in the Kafka benchmarks, `serve` is timed by its routes, and `demo` has only one size.
 */
const COMMANDS = [
  'ingest traces.jsonl',
  '! ingest broken.jsonl',
  'rejected list',
  '! rejected retry',
  'replay --all',
  'sql $QUERY',
  'export --out candidates.jsonl',
  'export --out candidates.parquet',
  'clusters',
  'discover --model none',
  'privacy scan traces.jsonl',
  'privacy coverage',
  'privacy sample',
  'privacy verdict clean',
  'review queue',
  'review next',
  'review release',
  'review show $TRACE',
  'review label $TRACE fine',
  'review undo $TRACE',
  'review draw',
  'case check',
  'case push',
  'case list',
  'case show case-0',
  'case pull --cases pulled',
  '! contamination check --cases cases --corpus prompts',
  '! contamination check --cases few-cases --corpus corpus',
  'dataset freeze core',
  'dataset list',
  'dataset show core@1',
  'dataset verify core@1',
  'dataset stale core@1 --policy-version 2',
  'dataset export core@1 --out core.jsonl',
  'dataset export core@1 --format promptfoo --out core.yaml',
  'run core@1 --module agent.mjs --system-version a --out a.json',
  'run --cases cases --module agent.mjs --system-version b --out b.json',
  'runs list',
  'runs show a.json',
  'compare a.json b.json',
  'case sign-off case-0 --by owner',
  'case retire case-1 --reason invalid',
  'dataset diff core@1',
  'case new $TRACE --cases drafts',
  'case generate --cases drafts --corpus corpus --base-url $MODEL --model any',
  'case import sheet.csv --cases imported',
  '! health',
  '! privacy audit --no-model',
  'privacy flag $TRACE $PHRASE',
  'privacy refilter',
  'backup backup.jsonl.gz',
  'restore backup.jsonl.gz --labels-only --data restored',
  'forget --trace $TRACE',
];

/** Gives each command's line and what it took. `values` stand in for the words that start with `$`. */
export async function runCommands(cwd: string, values: Record<string, string>): Promise<Map<string, Measured>> {
  const content = JSON.stringify({ question: 'Can a parcel go to another address?', answer: 'Until it has left.' });
  const model = fastify().post('/chat/completions', () => ({ choices: [{ message: { role: 'assistant', content } }] }));
  const words: Record<string, string> = {
    ...values,
    $QUERY: 'SELECT stratum, count() FROM candidates GROUP BY stratum',
    $MODEL: await model.listen({ host: '127.0.0.1', port: 0 }),
  };
  const measured = new Map<string, Measured>();
  try {
    for (const command of COMMANDS) {
      const line = command.replace('! ', '');
      const args = line.split(' ').map((word) => words[word] ?? word);
      measured.set(line, await goldpan(args, { cwd, status: line === command ? 0 : 1 }));
    }
  } finally {
    await model.close();
  }
  return measured;
}
