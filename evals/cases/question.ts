// Cases that are a question and its answer, as imports and generated drafts are.
import type { Case } from '../../lib/domain/case.ts';
import { createPrivacyFilter } from '../../lib/privacy/filter.ts';
import { erasedCaseIds, findCases } from '../../lib/store/curation/cases.ts';
import { allowing, withFlags } from './personal-data.ts';
import type { Curator } from './save.ts';
import { filesById } from './transfer.ts';

const RUBRIC =
  'The response agrees with the expected answer in every fact that both state, and leaves out none that matters.';

export function questionParts(question: string, answer: string | undefined, context?: string): object {
  return {
    input: { messages: [{ role: 'user', content: question }] },
    context: { retrieved_chunks: context ? [context] : [] },
    expected: { answer },
    assertions: answer ? [{ kind: 'llm_judge', rubric: RUBRIC }] : [],
  };
}

/** Text from outside passes the filter before it is written. */
export async function createTextFilter(
  { config, store }: Curator,
  fictional: readonly string[] = [],
): Promise<<Value>(value: Value) => Value> {
  const policy = allowing(await withFlags(config.privacy, store), fictional);
  const filter = createPrivacyFilter(policy, store.keys.pseudonym);
  return <Value>(value: Value) => filter.filterValue(value).value as Value;
}

/** Those whose id is in neither the folder nor the store, so that a second run adds nothing and undoes no edit. */
export async function unseen(
  { store: { database } }: Curator,
  folder: string,
  cases: readonly Case[],
): Promise<Case[]> {
  const [files, stored, erased] = await Promise.all([
    filesById(folder),
    findCases(
      database,
      cases.map(({ id }) => id),
    ),
    erasedCaseIds(database),
  ]);
  return cases.filter(({ id }) => !files.has(id) && !stored.has(id) && !erased.has(id));
}
