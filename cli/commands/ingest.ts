import type { Command } from 'commander';
import { usesKafka } from '../../lib/config/environment.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { fraction } from '../../lib/domain/fields.ts';
import { findSources, type Source } from '../../lib/formats/files/sources.ts';
import { recheckCandidates } from '../../services/contamination/recheck.ts';
import { type Context, handle } from '../context.ts';
import { readCorpus } from '../corpus.ts';
import { EXIT, type ExitStatus } from '../failure.ts';
import { describeIngest, totalsOf } from '../ingest-report.ts';
import { collect, parsedBy } from '../options.ts';
import { count } from '../text.ts';

interface Options {
  readonly successRate?: number;
  readonly corpus?: string[];
  readonly wait?: boolean;
}

export async function runIngest(context: Context, sources: readonly Source[], options: Options): Promise<ExitStatus> {
  const started = performance.now();
  const config = { ...(await context.config()), successRate: options.successRate };
  const corpus = await readCorpus(options.corpus ?? config.contamination.corpus);
  // The stages load while the engine opens the store.
  const [store, { ingest }] = await Promise.all([context.store(), import('../ingest.ts')]);
  const result = await ingest(sources, { config, corpus, store });
  const rechecked = corpus ? await recheckCandidates(store.database, corpus) : 0;
  if (rechecked > 0) console.error(`Checked ${count(rechecked, 'earlier candidate')} against this corpus.`);
  context.print(totalsOf(result), () => describeIngest(result, (performance.now() - started) / 1000));
  return result.rejected > 0 ? EXIT.checkFailed : EXIT.fine;
}

export function define(command: Command): void {
  command
    .argument('[file...]', 'files or folders of traces and feedback; - or none for standard input')
    .option('--success-rate <rate>', 'share of success and unknown traces to keep (default: 0.05)', parsedBy(fraction))
    .option('--corpus <path>', "prompts and documents to check the users' words against; repeatable", collect)
    .option('--wait', 'in a cluster: wait until the services have stored the records, and summarise them');

  handle<Options, [string[]]>(command, async ({ context, options, args: [files] }) => {
    if (files.length === 0 && process.stdin.isTTY) throw new UsageError('Name a file or folder, or pipe traces in.');
    const sources = await findSources(files.length > 0 ? files : ['-']);
    if (!usesKafka()) return runIngest(context, sources, options);
    if (options.successRate !== undefined || options.corpus) {
      throw new UsageError(
        'In a cluster, give --success-rate to `service sampler` and --corpus to `service contamination`.',
      );
    }
    return (await import('../publish.ts')).runPublish(context, sources, options.wait === true);
  });
}
