import { contentHash, type Retirement, safeName } from '../../lib/domain/case.ts';
import type { DatasetVersion, Job } from '../../lib/domain/dataset.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { compareText } from '../../lib/domain/json.ts';
import type { Corpus } from '../../lib/similarity/corpus.ts';
import { currentCases, labellingTimes } from '../../lib/store/curation/cases.ts';
import { findVersion, insertVersion } from '../../lib/store/curation/versions.ts';
import { checkCases, findingsAt } from '../cases/check.ts';
import type { CaseFolder } from '../cases/files.ts';
import type { Entry, Located } from '../cases/finding.ts';
import { holdsPersonalData } from '../cases/personal-data.ts';
import { traceTimes } from '../cases/provenance.ts';
import { type Curator, overwrites, writeRevisions } from '../cases/save.ts';
import { type ParaphraseModel, unreadCases } from '../contamination/paraphrases.ts';
import { changelogOf } from './changelog.ts';
import { departures } from './departures.ts';
import { duplicatesAndLeaks, rewordedAnswers } from './hygiene.ts';
import { writeManifest } from './manifest.ts';
import { previousOf } from './previous.ts';
import { type Selection, whyLeftOut } from './selection.ts';

export interface FreezeOptions {
  readonly dataset: string;
  /** Without one, the store's cases that are ready. */
  readonly folder?: (CaseFolder & { readonly path: string }) | undefined;
  readonly job?: Job | undefined;
  readonly tier?: readonly string[] | undefined;
  readonly tag?: readonly string[] | undefined;
  readonly days?: number | undefined;
  readonly note?: string | undefined;
  /** Why cases whose files were deleted are gone. */
  readonly reason?: Retirement['reason'] | undefined;
  readonly corpus: Corpus | undefined;
  readonly model: ParaphraseModel;
}

export type Freeze = { readonly warnings: readonly Located[] } & (
  | { readonly outcome: 'refused'; readonly problems: readonly Located[] }
  | {
      readonly outcome: 'frozen' | 'unchanged';
      readonly version: DatasetVersion;
      readonly manifest: string | undefined;
    }
);

async function entriesOf({ store }: Curator, { folder }: FreezeOptions): Promise<Entry[]> {
  if (folder) return [...folder.cases, ...folder.retired];
  const ready = (await currentCases(store.database)).filter(({ status }) => status === 'ready');
  return ready.map((revision) => ({ case: revision.case, hash: revision.hash }));
}

async function publish(curator: Curator, options: FreezeOptions): Promise<Freeze> {
  const { store, config } = curator;
  const { database } = store;
  const { dataset, folder, corpus, model } = options;
  const previous = await previousOf(database, dataset, folder?.path);
  const job = options.job ?? previous?.job ?? 'core';
  if (previous && previous.job !== job)
    throw new UsageError(`${dataset} has the job ${previous.job}. Another job needs another name.`);

  const days = options.days ?? config.curation.rolling_days;
  const entries = await entriesOf(curator, options);
  const selection: Selection = {
    ...options,
    job,
    days,
    fromFolder: !!folder,
    happened: await traceTimes(store, job === 'rolling' ? entries.map((entry) => entry.case) : []),
    labelled: await labellingTimes(database),
  };
  const wanted = entries.filter((entry) => entry.case.retired || !whyLeftOut(entry.case, selection));
  const checked = await checkCases(wanted, config, store);
  const active = checked.filter(({ entry }) => !entry.case.retired);
  const warnings = findingsAt(checked, 'warning');
  const faults = [...(folder?.problems ?? []), ...findingsAt(checked, 'unsafe', 'incomplete'), ...overwrites(checked)];
  const problems = [
    ...faults,
    ...(await rewordedAnswers(active, model)),
    ...(await duplicatesAndLeaks(active, corpus, model)),
  ];
  if (problems.length > 0) return { outcome: 'refused', problems, warnings };
  if (active.length === 0)
    throw new UsageError(`${folder?.path ?? 'The store'} has no case that is ready for ${dataset}.`);

  const saved = (await writeRevisions(curator, checked)).filter(({ status }) => status !== 'retired');
  const members = saved
    .map(({ case: { id }, revision, hash }) => ({ id, revision, hash }))
    .sort((a, b) => compareText(a.id, b.id));
  const hash = contentHash(members);
  const unchanged = previous?.hash === hash;
  const number = (previous?.version ?? 0) + (unchanged ? 0 : 1);

  async function insert(): Promise<DatasetVersion> {
    const before = previous?.sides ?? new Map();
    const after = new Map(saved.map((one) => [one.case.id, one]));
    const gone = [...before.keys()].filter((id) => !after.has(id));
    const whyGone = await departures(curator, gone, entries, selection, options);
    const version: DatasetVersion = {
      dataset,
      version: number,
      job,
      hash,
      frozen_at: new Date().toISOString(),
      frozen_by: curator.by,
      note: options.note ?? '',
      corpus_version: corpus?.version ?? '',
      paraphrases_checked:
        model.embedder !== undefined &&
        unreadCases(
          saved.map((one) => one.case),
          model,
        ) === 0,
      members,
      changelog: changelogOf(before, after, whyGone),
      erased: [],
      ...(unchanged ? previous.published : {}),
    };
    await insertVersion(database, version);
    return version;
  }

  const version = (await findVersion(database, dataset, number)) ?? (await insert());
  const manifest = folder && (await writeManifest(folder.path, version, folder.hash === hash));
  return { outcome: unchanged ? 'unchanged' : 'frozen', version, manifest, warnings };
}

/** Publishing is the insert of one row, after everything that it refers to. A refusal writes nothing. */
export function freeze(curator: Curator, options: FreezeOptions): Promise<Freeze> {
  if (safeName.safeParse(options.dataset).data !== options.dataset) {
    throw new UsageError('The name of a dataset is letters, digits, "-", "_" and ".". The version is counted for you.');
  }
  if (holdsPersonalData(curator.config.privacy, options.note ?? '')) {
    throw new UsageError('The note holds personal data, and a frozen version can never be changed.');
  }
  return curator.store.database.exclusive('curation', () => publish(curator, options));
}
