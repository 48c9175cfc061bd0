import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { usesKafka } from '../../lib/config/environment.ts';
import { type Config, policyOf } from '../../lib/config/schema.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { fraction, time } from '../../lib/domain/fields.ts';
import { countOrphanFeedback, countOutdated, findDecisions, latestArrival } from '../../lib/store/archive/arrivals.ts';
import type { Store } from '../../lib/store/open.ts';
import { adoptPolicy, configForStore } from '../../lib/store/policy.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import {
  activateConfiguration,
  currentConfiguration,
  isActiveConfiguration,
  readReplayMark,
  writeReplayMark,
} from '../../lib/store/state.ts';
import { dropOldRevisions } from '../../lib/store/traces/traces.ts';
import { type ReplayCounts, type ReplayScope, replay } from '../../pipeline/replay.ts';
import { revisionSettings } from '../../services/sampler/settings.ts';
import { createSampler } from '../../services/sampler/stage.ts';
import { type Context, handle } from '../context.ts';
import { EXIT } from '../failure.ts';
import { parsedBy } from '../options.ts';
import { count, lines } from '../text.ts';
import { withSampler } from '../to-sampler.ts';

interface Options {
  readonly since?: string;
  readonly until?: string;
  readonly all?: boolean;
  readonly dryRun?: boolean;
  readonly successRate?: number;
}

type Result = ReplayCounts & { rejected: number };

async function preview(config: Config, store: Store, scope: ReplayScope): Promise<Result> {
  const sampler = createSampler(config, store, async () => policyOf(config), console.error);
  let rejected = 0;
  const counts = await replay(store, scope, async (revisits) => {
    const outcomes = await sampler.process(revisits);
    rejected += outcomes.filter(({ kind }) => kind === 'reject').length;
    const decided = outcomes.flatMap((outcome) => (outcome.kind === 'forward' ? [outcome.value] : []));
    return new Map(
      decided.map(({ decision, trace }) => [decision.trace_key, { ...decision, sampled: trace !== null }]),
    );
  });
  return { ...counts, rejected };
}

function run(context: Context, store: Store, scope: ReplayScope): Promise<Result> {
  return withSampler(context, async (inlet) => {
    const counts = await replay(store, scope, async (revisits) => {
      await inlet.submit(revisits);
      return findDecisions(store.database, inlet.bus ? [] : revisits.map(({ trace_key }) => trace_key));
    });
    return { ...counts, rejected: inlet.rejected() };
  });
}

function describe(
  result: Result & { orphan_feedback: number; outdated: number },
  verb: string,
  isKnown: boolean,
): string {
  const {
    read,
    stored,
    promoted,
    demoted,
    relabelled,
    incomplete,
    rejected,
    orphan_feedback: orphans,
    outdated,
  } = result;
  return lines(
    read === 0 ? 'Nothing to replay. --all takes the whole archive.' : `${verb} ${count(read, 'trace')}.`,
    read > 0 &&
      isKnown &&
      `Kept: ${stored}. Newly kept: ${promoted}. No longer kept: ${demoted}. In another stratum: ${relabelled}.`,
    incomplete > 0 && `Kept their stratum, since parts of them have expired: ${incomplete}.`,
    outdated > 0 &&
      `Under an older filter, and no longer in the archive: ${outdated}. Run \`goldpan privacy refilter\`.`,
    rejected > 0 && `Rejected: ${rejected}. \`goldpan rejected\` lists them.`,
    orphans > 0 && `Feedback whose trace has not come: ${orphans}.`,
  );
}

export function define(command: Command): void {
  command
    .option('--since <time>', 'traces with a part that arrived at this time or later', parsedBy(time))
    .option('--until <time>', 'traces with a part that arrived before this time', parsedBy(time))
    .option('--all', 'the whole archive, and not only what came since the last replay under the same rules')
    .option('--dry-run', 'say what would change, and change nothing')
    .option('--success-rate <rate>', 'share of success and unknown traces to keep (default: 0.05)', parsedBy(fraction));

  handle<Options>(command, async ({ context, options: { since, until, all, dryRun = false, successRate } }) => {
    const isQueued = usesKafka() && !dryRun;
    if (isQueued && successRate !== undefined)
      throw new UsageError('In a cluster, give --success-rate to `service sampler`.');
    if (since && until && since >= until) throw new UsageError('--since must be before --until.');
    const given = { ...(await context.config()), successRate };
    const store = await context.existingStore();
    const { database } = store;
    if (!dryRun && !isQueued) await adoptPolicy(store, given, context.note);
    // The services of a cluster go by the store's policy, whatever file this command has.
    const config = await configForStore(store, isQueued ? { ...given, stated: {} } : given);
    if (isQueued && !isDeepStrictEqual(policyOf(config), { ...policyOf(config), ...given.stated })) {
      console.error(
        "This config differs from the store's policy, which the services apply. `goldpan setup` records it.",
      );
    }

    const { version: filter_version } = await filterOf(config.privacy, store)();
    const settings = revisionSettings(policyOf(config), successRate, filter_version);
    if (!dryRun && !isQueued) await activateConfiguration(database, settings);
    const current = { configuration: await currentConfiguration(database), filter_version };
    const rules = `${current.configuration} ${filter_version}`;
    const resumes = !(since || until || all) && (isQueued || (await isActiveConfiguration(database, settings)));
    const range = {
      from: resumes ? await readReplayMark(database, rules) : Date.parse(since ?? '') * 1000 || 0,
      to: until ? Date.parse(until) * 1000 : (await latestArrival(database)) + 1,
    };
    // The mark says what was asked for. Only the rows say what was done.
    const outdated = await countOutdated(database, current);
    const scope = { range, outdatedBy: resumes && outdated.archived > 0 ? current : undefined };
    const result = dryRun
      ? await preview(config, store, scope)
      : await run({ ...context, config: async () => given }, store, scope);
    if (!dryRun && !since && !until) await writeReplayMark(database, rules, range.to);
    // What a stricter filter has taken out must leave the disk too.
    if (!dryRun && !isQueued && outdated.archived > 0) await dropOldRevisions(database);

    const report = { ...result, orphan_feedback: await countOrphanFeedback(database), outdated: outdated.unarchived };
    const unknown = isQueued ? { stored: null, promoted: null, demoted: null, relabelled: null } : {};
    const verb = dryRun ? 'Would replay' : isQueued ? 'Asked the sampler to replay' : 'Replayed';
    context.print({ ...report, ...unknown, dry_run: dryRun }, () => describe(report, verb, !isQueued));
    return result.rejected > 0 ? EXIT.checkFailed : EXIT.fine;
  });
}
