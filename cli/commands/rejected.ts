import { type Command, Option } from 'commander';
import { sumOf } from '../../lib/domain/collections.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { wholeNumber } from '../../lib/domain/fields.ts';
import { REJECT_REASONS } from '../../lib/domain/stage.ts';
import { countRejected, latestRejected, type RejectedFilter } from '../../lib/store/archive/rejected.ts';
import { type Context, handle } from '../context.ts';
import { EXIT, type ExitStatus } from '../failure.ts';
import { parsedBy } from '../options.ts';
import { count, paragraphs, table } from '../text.ts';

type Options = Omit<RejectedFilter, 'ids'>;

const limit = parsedBy(wholeNumber(1, 1e6));

async function list(context: Context, filter: RejectedFilter, most: number): Promise<void> {
  const { database } = await context.existingStore();
  const counts = await countRejected(database, filter);
  const total = sumOf(counts, (row) => row.count);
  const records = (await latestRejected(database, filter, most)).map(({ content_hash, arrived_at, ...rest }) => ({
    id: content_hash,
    rejected_at: new Date(arrived_at / 1000).toISOString(),
    ...rest,
  }));
  context.print({ total, counts, records }, () => {
    if (total === 0) return 'No rejected records.';
    return [
      table(
        ['Stage', 'Reason', 'Records'],
        counts.map((row) => [row.stage, row.reason, row.count]),
      ),
      table(
        ['Id', 'Rejected', 'Stage', 'Cause'],
        records.map((row) => [row.id, row.rejected_at, row.stage, row.detail]),
      ),
      `${records.length < total ? `The latest ${records.length} of ` : ''}${count(total, 'rejected record')}.`,
    ].join('\n\n');
  });
}

async function retry(context: Context, filter: RejectedFilter): Promise<ExitStatus> {
  const store = await context.existingStore();
  const { ids = [] } = filter;
  const known = new Set((await latestRejected(store.database, { ids }, ids.length)).map((row) => row.content_hash));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown) throw new UsageError(`No rejected record has the id ${unknown}.`);

  const [{ createDropList }, { retryRejected }, { withSubmitter }] = await Promise.all([
    import('../../lib/formats/files/drop-list.ts'),
    import('../../pipeline/retry.ts'),
    import('../../pipeline/submit.ts'),
  ]);
  const dropList = createDropList((await context.configFor(store)).gateway.drop);
  const { notKept, ...result } = await withSubmitter(
    { config: await context.config(), store, advise: context.note },
    async (sampler) => {
      const { retried, unreadable, notKept } = await retryRejected(store, sampler, filter, dropList);
      return { retried, notKept, still_rejected: unreadable + notKept + sampler.rejected() };
    },
  );
  context.print(result, () =>
    paragraphs(
      `Sent ${count(result.retried, 'record')} on again; ${result.still_rejected} still rejected.`,
      notKept > 0 &&
        `Nothing is kept of ${count(notKept, 'record')}: empty, too large, expired in Kafka, or unreadable under the drop list. Mend that at the source.`,
    ),
  );
  return result.still_rejected > 0 ? EXIT.checkFailed : EXIT.fine;
}

const withFilters = (command: Command): Command =>
  command
    .option('--stage <name>', 'only those of this stage or topic')
    .addOption(new Option('--reason <reason>', 'only those with this reason').choices(REJECT_REASONS));

export function define(command: Command): void {
  const listing = withFilters(command.command('list', { isDefault: true }))
    .description('show why records were rejected, and nothing of their content')
    .option('--limit <count>', 'records to show', limit, 50);
  handle<Options & { limit: number }>(listing, ({ context, options }) => list(context, options, options.limit));

  const retrying = withFilters(command.command('retry'))
    .description('send rejected records through the pipeline again')
    .argument('[id...]', 'only these records');
  handle<Options, [string[]]>(retrying, ({ context, options, args: [ids] }) => retry(context, { ...options, ids }));
}
