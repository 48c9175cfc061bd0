import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { discover } from '../../insights/discover.ts';
import { listPatterns } from '../../insights/patterns/index.ts';
import { writeModelTitles } from '../../insights/patterns/titles.ts';
import { announcePatterns } from '../../insights/patterns/webhook.ts';
import { modelNameFor, NO_MODEL, openTopicModel, type TopicModel } from '../../insights/topics/model.ts';
import { sumOf } from '../../lib/domain/collections.ts';
import { isOnDisk } from '../../lib/inference/model.ts';
import { countLeftOut, hasCandidates, listTopics, type TopicSummary } from '../../lib/store/traces/topics.ts';
import { threadCount } from '../../lib/workers/pool.ts';
import { handle } from '../context.ts';
import { positive } from '../options.ts';
import { showProgress } from '../progress.ts';
import { count, lines, paragraphs, table } from '../text.ts';

interface Options {
  readonly model?: string;
  readonly regroup?: boolean;
  readonly limit: number;
}

/** Each holds its own copy of the model. */
const MOST_PROCESSES = 4;

interface Found {
  readonly candidates: number;
  readonly without_topic: number;
  readonly topics: readonly TopicSummary[];
  readonly patterns: number;
}

function describeTopics({ candidates, without_topic, topics, patterns }: Found, limit: number): string {
  if (candidates === 0) return 'There are no candidates to group. Add some with `goldpan ingest`.';
  const rows = topics.slice(0, limit).map((topic) => [topic.name, topic.candidates, topic.estimated_traces]);
  return paragraphs(
    rows.length > 0 && table(['topic', 'candidates', 'est. traces'], rows),
    lines(
      `Found ${count(topics.length, 'topic')} in ${count(candidates, 'candidate')}.`,
      without_topic > 0 && `No topic fits ${count(without_topic, 'candidate')}.`,
      topics.length > limit && `--limit ${topics.length} lists them all.`,
      patterns > 0 && `Found ${count(patterns, 'pattern')} of failure. \`goldpan patterns\` lists them.`,
    ),
  );
}

export function define(command: Command): void {
  command
    .option('--model <name>', 'the embedding model, by name or as a folder, or none (default: topics.model)')
    .option('--regroup', 'group all candidates again, and not only the new ones')
    .option('--limit <n>', 'how many topics to list', positive, 20);

  handle<Options>(command, async ({ context, options }) => {
    const [config, store] = [await context.config(), await context.existingStore()];
    const { database } = store;
    // The store remembers the model, and may be opened from another folder next time.
    const given = options.model && existsSync(options.model) ? resolve(options.model) : options.model;
    const name = (await hasCandidates(database))
      ? await modelNameFor(database, given ?? config.topics.model)
      : undefined;

    const progress = showProgress(0);
    if (name && name !== NO_MODEL && !isOnDisk(name)) progress.update(0, `Fetching the model ${name}`);
    let read = 0;
    function onRead(more: number): void {
      read += more;
      progress.update(read, `${count(read, 'candidate')} read`);
    }
    const processes = Math.max(1, Math.min(MOST_PROCESSES, threadCount()));
    const model: TopicModel = name ? await openTopicModel(name, { mayDownload: true, processes }) : {};
    try {
      await discover(store, config, model, { regroup: options.regroup, onRead });
    } finally {
      model.embedder?.rest();
      progress.stop();
    }

    await writeModelTitles(store, config);
    const { total: patterns } = await listPatterns(store, { limit: 0 });
    const topics = await listTopics(database);
    const { without_topic, without_embedding } = await countLeftOut(database);
    const found = {
      candidates: without_topic + sumOf(topics, (topic) => topic.candidates),
      without_topic,
      topics,
      patterns,
    };
    const method = model.embedder ? { grouped_by: 'meaning', model: name } : { grouped_by: 'words', model: null };
    context.print({ ...method, ...found }, () => describeTopics(found, options.limit));
    if (model.problem) context.note(`goldpan: Requests were grouped by their words alone. ${model.problem}`);
    if (model.embedder && without_embedding > 0) {
      context.note(
        `goldpan: The model cannot read ${count(without_embedding, 'candidate')}, so their words were used instead. Name a multilingual one with --model.`,
      );
    }
    await announcePatterns(store, config);
  });
}
