import { z } from 'zod';
import { labelStateOf } from '../../../evals/review/context.ts';
import {
  listPatterns,
  mergePatterns,
  mutePattern,
  patternDetail,
  renamePattern,
  reopenPattern,
  resolvePattern,
  setPatternFailureMode,
  unmergePattern,
} from '../../../insights/patterns/index.ts';
import { choice } from '../../../lib/domain/fields.ts';
import { textsOf } from '../../../lib/store/patterns/describe.ts';
import { labelHistory } from '../../../lib/store/review/labels.ts';
import { change, longText, name, noInput, query } from '../route.ts';

const MOST_PATTERNS = 200;
const EXAMPLES = 8;

const pattern = z.object({ id: name });

export const OVERVIEW_ROUTES = {
  overview: query(noInput, async ({ overview }) => ({ overview: await overview.recent() })),

  /** The largest. Without a state: those that are open or have returned. */
  patterns: query(
    z.object({ state: choice(['muted', 'resolved', 'all']).optional() }),
    async ({ store }, { state }) => {
      const { patterns, total } = await listPatterns(store, { state, limit: MOST_PATTERNS, recent: true });
      return {
        patterns: patterns.map(({ series, ...rest }) => ({ ...rest, shares: series.map(({ share }) => share) })),
        total,
      };
    },
  ),

  pattern: query(pattern, async ({ store, database }, { id }) => {
    const detail = await patternDetail(store, id, { examples: EXAMPLES, recent: true });
    const said = await textsOf(
      database,
      'opening',
      detail.examples.map(({ trace_key }) => trace_key),
    );
    const examples = detail.examples.map(async (example) => {
      const { revision } = labelStateOf(await labelHistory(database, example.trace_key));
      return { ...example, revision, said: said.get(example.trace_key) ?? '' };
    });
    return { ...detail, examples: await Promise.all(examples) };
  }),

  'pattern/rename': change('curate', pattern.extend({ title: longText }), ({ store, config }, { id, title }) =>
    renamePattern(store, config, id, title),
  ),

  'pattern/failure-mode': change(
    'curate',
    pattern.extend({ failure_mode: longText }),
    ({ store, config }, { id, failure_mode }) => setPatternFailureMode(store, config, id, failure_mode),
  ),

  'pattern/merge': change('curate', pattern.extend({ into: name }), ({ store }, { id, into }) =>
    mergePatterns(store, [id], into),
  ),

  'pattern/unmerge': change('curate', pattern, ({ store }, { id }) => unmergePattern(store, id)),
  'pattern/mute': change('curate', pattern, ({ store }, { id }) => mutePattern(store, id)),
  'pattern/resolve': change('curate', pattern, ({ store }, { id }) => resolvePattern(store, id)),
  'pattern/reopen': change('curate', pattern, ({ store }, { id }) => reopenPattern(store, id)),
};
