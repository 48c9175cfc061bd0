import { createReviewContext } from '../../../evals/review/context.ts';
import { toConfig } from '../../../lib/config/schema.ts';
import { caseHash, caseSchema } from '../../../lib/domain/case.ts';
import { inputKey } from '../../../lib/domain/coverage.ts';
import { insertRevisions } from '../../../lib/store/curation/cases.ts';
import { insertVersion } from '../../../lib/store/curation/versions.ts';
import { freshStore, pipelineOn } from '../../support/store.ts';
import { trace, words } from '../../support/traces.ts';

/** A store that holds these traces. Every trace is sampled unless the settings say otherwise. */
export async function reviewContextWith(records, settings = {}, open = freshStore) {
  const all = { sampling: { success_rate: 1 }, ...settings };
  const store = await open();
  const push = await pipelineOn(store, all);
  if (records.length > 0) await push(records);
  return { ...createReviewContext(store, toConfig(all)), push };
}

/** Traces in which the user says the same, with the ids NAME-0, NAME-1 and so on. */
export const cluster = (name, size, fields = {}, first = 0) =>
  Array.from({ length: size }, (_, i) => trace(`${name}-${first + i}`, fields, words(name)));

/** Stores ready cases, each given as `{id, said, from, ...fields}`. `from` is a trace id. */
export function storeCases({ store }, cases) {
  const revisions = cases.map(({ said, from, ...fields }) => {
    const content = caseSchema.parse({ input: { messages: [{ role: 'user', content: said }] }, ...fields });
    return {
      case: content,
      revision: 1,
      hash: caseHash(content),
      status: 'ready',
      trace_key: from ? store.identity.traceKey(from) : '',
      user_key: '',
      identity_keys: [],
      saved_at: new Date().toISOString(),
      saved_by: 'test',
      in_file: false,
      file_text: '',
      input_key: inputKey(content),
    };
  });
  return insertRevisions(store.database, revisions).then(() => revisions);
}

/** Stores the cases as core@1. */
export async function freezeCases(review, cases) {
  const members = (await storeCases(review, cases)).map(({ case: { id }, revision, hash }) => ({ id, revision, hash }));
  await insertVersion(review.database, {
    dataset: 'core',
    version: 1,
    job: 'core',
    frozen_at: new Date().toISOString(),
    members,
    changelog: {},
  });
}
