// What people do to a pattern. Each function gives the pattern as it then is.
import { failureModes } from '../../evals/cases/taxonomy.ts';
import type { Config } from '../../lib/config/schema.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Store } from '../../lib/store/open.ts';
import {
  newestTraceTime,
  type PatternEdit,
  readEdits,
  writeEdits,
  writeTitle,
} from '../../lib/store/patterns/edits.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { NoSuchPatternError } from './detail.ts';
import { listPatterns } from './list.ts';
import type { Pattern } from './types.ts';

export const LONGEST_TITLE = 200;

const UNEDITED = { state: 'open', failure_mode: '', merged_into: '', resolved_at: 0, resolved_after: 0 } as const;

async function requirePattern(store: Store, id: string): Promise<Pattern> {
  const [pattern] = (await listPatterns(store, { id: id.trim().toLowerCase(), recent: true })).patterns;
  if (!pattern) throw new NoSuchPatternError();
  return pattern;
}

type Change = Partial<PatternEdit> & Pick<PatternEdit, 'pattern_id'>;

function change({ database }: Store, changesTo: (edits: readonly PatternEdit[]) => Change[]): Promise<void> {
  return database.exclusive('pattern edits', async () => {
    const edits = await readEdits(database);
    const changes = changesTo([...edits.values()]);
    await writeEdits(
      database,
      changes.map((one) => ({ ...UNEDITED, ...edits.get(one.pattern_id), ...one })),
    );
  });
}

async function edit(store: Store, id: string, fields: Partial<PatternEdit>): Promise<Pattern> {
  const pattern = await requirePattern(store, id);
  await change(store, () => [{ ...fields, pattern_id: pattern.id }]);
  return requirePattern(store, pattern.id);
}

/** The title passes the privacy filter. An empty one brings back the title that the pattern had by itself. */
export async function renamePattern(store: Store, config: Config, id: string, given: string): Promise<Pattern> {
  const text = given.replace(/\s+/g, ' ').trim();
  if (text.length > LONGEST_TITLE) throw new UsageError(`A title has at most ${LONGEST_TITLE} characters.`);
  const pattern = await requirePattern(store, id);
  const title = String((await filterOf(config.privacy, store)()).filterValue(text).value);
  await writeTitle(store.database, { pattern_id: pattern.id, written_by: 'person', title });
  return requirePattern(store, pattern.id);
}

/** The members of `ids`, now and later, count as members of `into`. It keeps its own title and state. */
export async function mergePatterns(store: Store, ids: readonly string[], into: string): Promise<Pattern> {
  const target = await requirePattern(store, into);
  const sources = new Set<string>();
  for (const id of ids) sources.add((await requirePattern(store, id)).id);
  sources.delete(target.id);
  if (sources.size === 0) throw new UsageError('Those are one pattern already.');
  await change(store, (edits) => {
    if (edits.some(({ pattern_id, merged_into }) => pattern_id === target.id && merged_into !== '')) {
      throw new UsageError('Someone has just merged that pattern into another. Look at the list again.');
    }
    const carried = edits.filter(({ merged_into }) => sources.has(merged_into)).map(({ pattern_id }) => pattern_id);
    return [...sources, ...carried].map((pattern_id) => ({ pattern_id, merged_into: target.id }));
  });
  return requirePattern(store, target.id);
}

/** Takes the id of a pattern that was merged into another, and makes it a pattern again. */
export async function unmergePattern(store: Store, id: string): Promise<Pattern> {
  await change(store, (edits) => {
    if (edits.some(({ pattern_id, merged_into }) => pattern_id === id && merged_into !== '')) {
      return [{ pattern_id: id, merged_into: '' }];
    }
    throw new UsageError('No pattern with that id is merged into another.');
  });
  return requirePattern(store, id);
}

/** It leaves the list and raises no alert. Its candidates stay in the queue. */
export function mutePattern(store: Store, id: string): Promise<Pattern> {
  return edit(store, id, { state: 'muted' });
}

/** It leaves the list until it happens in a trace that is newer than all those stored now. */
export async function resolvePattern(store: Store, id: string): Promise<Pattern> {
  const resolved_after = await newestTraceTime(store.database);
  return edit(store, id, { state: 'resolved', resolved_at: Date.now(), resolved_after });
}

/** Undoes a mute or a resolution. */
export function reopenPattern(store: Store, id: string): Promise<Pattern> {
  return edit(store, id, { state: 'open' });
}

/** One of the taxonomy, or empty for none. */
export async function setPatternFailureMode(store: Store, config: Config, id: string, given: string): Promise<Pattern> {
  const known = failureModes(config.curation);
  const asName = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, '_');
  const failure_mode = ['', ...known].find((mode) => asName(mode) === asName(given));
  if (failure_mode === undefined) {
    throw new UsageError(`Use one of ${known.join(', ')}, or add the failure mode to curation.failure_modes.`);
  }
  return edit(store, id, { failure_mode });
}
