// Brings a store's topics up to date.
import type { Database } from '../../lib/store/connection/database.ts';
import { enrichPending } from '../../lib/store/traces/enrichment.ts';
import {
  changeTopicState,
  countRequests,
  type RequestCounts,
  readTopicState,
  requestPages,
  type StoredRequest,
  sampleRequests,
  topicNames,
  writeMembers,
} from '../../lib/store/traces/topics.ts';
import { defineBatchTask, defineLongTask } from '../../lib/workers/pool.ts';
import { requestEnrichment } from './embed.ts';
import type { TopicModel } from './model.ts';
import { areIntact } from './names.ts';
import { place, type Survey, survey } from './survey.ts';

/** The distinct requests that are compared with each other. This bounds the time and memory of a pass. */
const SAMPLE_SIZE = 5000;
/** Topics that were found among few requests are rough, so all are grouped again once there are this many times more. */
const GROWTH_TO_REGROUP = 4;

/** The pool counts work in bytes of text to parse, and placing a request costs about this many. */
const BYTES_A_PLACING = 2000;
/** Up to this many requests are surveyed in a moment, which is less than a thread takes to start. */
const FEW_REQUESTS = 200;
const surveyApart = defineLongTask(import.meta.url, survey);
const placeOnPool = defineBatchTask(import.meta.url, place, (_: StoredRequest) => BYTES_A_PLACING);

export interface TopicOptions {
  /** Groups everything again. A topic that comes out much the same keeps its id and name. */
  readonly regroup?: boolean | undefined;
  /** Told of each few candidates that were read. */
  readonly onRead?: ((count: number) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

function isDueToRegroup({ settled, placed, distinct_requests }: RequestCounts, grouped: number): boolean {
  const hasOutgrown = grouped < SAMPLE_SIZE && distinct_requests >= grouped * GROWTH_TO_REGROUP;
  const hasAnotherModel = settled < placed / 2;
  return placed === 0 || hasOutgrown || hasAnotherModel;
}

async function placeAll(database: Database, version: string, found: Survey, signal?: AbortSignal): Promise<number> {
  const movesOthers = found.regroup || found.topics.some(({ isNew, isRenamed }) => isNew || isRenamed);
  let placed = 0;
  for await (const page of requestPages(database, version, movesOthers ? 'all' : 'unsettled')) {
    signal?.throwIfAborted();
    const placings = await placeOnPool(page, found);
    const members = page.flatMap((request, index) => (placings[index] ? { ...request, ...placings[index] } : []));
    await writeMembers(database, version, members);
    placed += members.length;
  }
  return placed;
}

/** Gives the number of candidates whose topic was written. */
export function updateTopics(database: Database, model: TopicModel, options: TopicOptions = {}): Promise<number> {
  const { onRead, signal } = options;
  return database.exclusive('topics', async () => {
    if (model.name) await changeTopicState(database, { model: model.name });
    const enrichment = requestEnrichment(model.embedder, onRead);
    await enrichPending(database, enrichment, signal).finally(() => model.embedder?.rest());
    signal?.throwIfAborted();

    const { version } = enrichment;
    const counts = await countRequests(database, version);
    const { grouped, lastId } = await readTopicState(database);
    const isCutShort = grouped === 0 && counts.candidates > 0;
    const names = await topicNames(database);
    const isCurrent = counts.settled === counts.candidates && areIntact(names.map(({ words }) => words));
    if (isCurrent && !options.regroup && !isCutShort) return 0;

    // While the model is out of reach, growth alone must not replace its topics with worse ones.
    const keepsModelsTopics = !model.embedder && counts.placed_by_a_model > counts.placed / 2;
    const regroup = options.regroup || isCutShort || (isDueToRegroup(counts, grouped) && !keepsModelsTopics);
    const stored = await sampleRequests(database, version, SAMPLE_SIZE, names.length);
    const sample = model.embedder ? stored : stored.map((request) => ({ ...request, embedding: '' }));
    const found = await (sample.length > FEW_REQUESTS ? surveyApart : survey)({ sample, names, lastId, regroup });

    const highest = Math.max(lastId, ...found.topics.map(({ topic_id }) => topic_id));
    await changeTopicState(database, { lastId: highest, ...(regroup && { grouped: 0 }) });
    const placed = await placeAll(database, version, found, signal);
    if (regroup) await changeTopicState(database, { grouped: counts.distinct_requests });
    return placed;
  });
}
