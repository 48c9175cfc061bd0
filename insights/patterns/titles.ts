// Has the configured model put the largest patterns into its own words.
import type { Config } from '../../lib/config/schema.ts';
import type { Store } from '../../lib/store/open.ts';
import { readTitles, writeTitle } from '../../lib/store/patterns/edits.ts';
import { createTitleWriter } from '../judge/titles.ts';
import { examplesOf } from './detail.ts';
import { listPatterns } from './list.ts';

/** Titles come out of the judge's budget, so only the patterns that people will read get one. */
const LARGEST = 20;
const FEWEST_TRACES = 3;
const EXAMPLES = 4;

/** Each pattern is asked about once. Does nothing without a model. Gives the number of titles written. */
export async function writeModelTitles(store: Store, config: Config, stop?: AbortSignal): Promise<number> {
  if (!config.judge.base_url) return 0;
  const { database } = store;
  const write = createTitleWriter(store, config, stop);
  const titled = await readTitles(database);
  const { patterns } = await listPatterns(store, { limit: LARGEST });
  let written = 0;
  for (const { id, title: facts } of patterns.filter(({ id, traces }) => traces >= FEWEST_TRACES && !titled.has(id))) {
    const examples = await examplesOf(database, id, EXAMPLES);
    const excerpts = examples.map(({ opening, failing_message }) => ({
      user: opening,
      failure: failing_message?.text,
    }));
    const title = await write({ facts, excerpts });
    if (!title) break;
    const sources = examples.map(({ trace_key }) => trace_key);
    await writeTitle(database, { pattern_id: id, written_by: 'model', title }, sources);
    written++;
  }
  return written;
}
