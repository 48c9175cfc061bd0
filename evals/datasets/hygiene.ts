// What a set of cases can get wrong that no single case shows.
import { resolve } from 'node:path';
import type { Corpus } from '../../lib/similarity/corpus.ts';
import type { Checked } from '../cases/check.ts';
import { type Entry, type Located, locate } from '../cases/finding.ts';
import { rewordedAnswerFindings } from '../cases/own-answer.ts';
import { findDuplicateCases } from '../contamination/duplicates.ts';
import { findLeaks, type Leak, pathOf } from '../contamination/leaks.ts';
import type { ParaphraseModel } from '../contamination/paraphrases.ts';

/** A draft that was generated from a document has its answer from there by design. */
function isOwnDocument({ case: { origin } }: Entry, { source, field }: Leak): boolean {
  const isSource = origin.source === 'synthetic' && resolve(origin.document ?? '') === resolve(source);
  return isSource && !field.startsWith('input');
}

/** Without a corpus, the marks that the pipeline gave the cases' traces count. */
export async function duplicatesAndLeaks(
  checked: readonly Checked[],
  corpus: Corpus | undefined,
  model: ParaphraseModel,
): Promise<Located[]> {
  const cases = checked.map(({ entry }) => entry.case);
  const entries = new Map(checked.map(({ entry }) => [entry.case.id, entry]));
  const entryOf = (id: string): Entry => entries.get(id) as Entry;
  const duplicates = (await findDuplicateCases(cases, model)).map(({ id, duplicate_of, kind }) =>
    locate(entryOf(id), { path: ['input'], cause: `is a duplicate (${kind}) of ${duplicate_of}; retire one of them` }),
  );
  if (!corpus) {
    const marked = checked.flatMap(({ entry, provenance }) => {
      const sources = provenance?.contaminated_by.join(', ');
      const cause = `its trace is contaminated by ${sources}; give --corpus to check the case itself, or retire it`;
      return sources ? [locate(entry, { path: ['input'], cause })] : [];
    });
    return [...duplicates, ...marked];
  }
  const leaks = (await findLeaks(cases, corpus, model)).flatMap((leak) => {
    const entry = entryOf(leak.case_id);
    const cause = `is contaminated (${leak.kind}) by ${leak.source}:${leak.source_line}; take it out of there, or retire the case`;
    return isOwnDocument(entry, leak) ? [] : [locate(entry, { path: pathOf(leak.field), cause })];
  });
  return [...duplicates, ...leaks];
}

/** Cases that `case check` has refused already are left out, so that no fault is named twice. */
export async function rewordedAnswers(checked: readonly Checked[], { embedder }: ParaphraseModel): Promise<Located[]> {
  const problems: Located[] = [];
  for (const { entry, findings, provenance } of checked) {
    if (!embedder || findings.some(({ level }) => level !== 'warning')) continue;
    const found = await rewordedAnswerFindings(entry.case, provenance?.answers ?? [], embedder);
    problems.push(...found.map((finding) => locate(entry, finding)));
  }
  return problems;
}
