// A value that the filter missed and a person reported.
import { existsSync } from 'node:fs';
import { type RefilterResult, refilter } from '../../governance/audit/refilter.ts';
import type { Config } from '../../lib/config/schema.ts';
import { caseHash } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { StoredTrace } from '../../lib/domain/flow.ts';
import { essence } from '../../lib/privacy/text/words.ts';
import type { FlaggedValue } from '../../lib/privacy/types.ts';
import {
  dropReplacedRevisions,
  insertRevisions,
  markRevisionsErased,
  revisionPages,
} from '../../lib/store/curation/cases.ts';
import { knownCaseFiles } from '../../lib/store/curation/versions.ts';
import type { Store } from '../../lib/store/open.ts';
import { insertFlag, NOTES, RESULTS, readFlags, rewriteText } from '../../lib/store/privacy/flags.ts';
import { findCandidateKey, storedTracePages } from '../../lib/store/traces/traces.ts';
import { asOnlyWriter } from '../review/context.ts';
import { readCaseFolder } from './files.ts';
import { type Flags, mayHold, scrubbing, scrubCase } from './scrub.ts';
import { writeFiles } from './transfer.ts';

const MAX_FLAGGED_WORDS = 12;
/** A flag is erased with its trace. It is kept under this many more, so that it goes on protecting the others. */
const OTHER_HOLDERS = 20;

interface CasesChanged {
  readonly cases_changed: readonly string[];
  /** Frozen versions, as `NAME@VERSION`, from which a revision that held the value was erased. */
  readonly amended_versions: readonly string[];
  /** Cases that have the value in their id, which nothing can change. */
  readonly still_in_ids: readonly string[];
}

export interface FlagResult extends RefilterResult, CasesChanged {
  /** Trials and verdicts that lost the value. */
  readonly results_changed: number;
  /** Case files that were written again without it. */
  readonly files_changed: readonly string[];
}

/** Only erasure changes a frozen version, so a revision that holds a value is erased, and its successor has none. */
async function scrubRevisions({ database }: Store, flags: Flags): Promise<CasesChanged> {
  const [changed, amended, named] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const scrub = scrubbing(flags);
  for await (const page of revisionPages(database)) {
    const erased: string[] = [];
    const rows = page.flatMap(({ versions, ...revision }) => {
      const { id } = revision.case;
      if (scrub(id) !== id) named.add(id);
      const scrubbed = scrubCase({ case: revision.case, text: revision.file_text }, flags);
      if (!scrubbed) return [];
      const hash = caseHash(scrubbed.case);
      if (hash !== revision.hash) {
        erased.push(revision.hash);
        for (const version of versions) amended.add(version);
      }
      changed.add(id);
      return { ...revision, case: scrubbed.case, hash, file_text: scrubbed.text };
    });
    await markRevisionsErased(database, erased);
    await insertRevisions(database, rows);
  }
  await dropReplacedRevisions(database);
  return { cases_changed: [...changed].sort(), amended_versions: [...amended].sort(), still_in_ids: [...named].sort() };
}

/** The case files that the store knows of, where this machine has them. */
async function scrubFiles({ database }: Store, flags: Flags): Promise<string[]> {
  const changed: string[] = [];
  for (const path of (await knownCaseFiles(database)).filter((one) => existsSync(one))) {
    const { cases, retired } = await readCaseFolder(path);
    const mended = [...cases, ...retired].flatMap((one) => {
      const scrubbed = scrubCase(one, flags);
      return scrubbed ? { file: one.file, text: scrubbed.text } : [];
    });
    await writeFiles(mended);
    changed.push(...mended.map(({ file }) => file));
  }
  return changed;
}

const textOf = ({ trace, trace_id, agent, topic, model, prompt_version, tools }: StoredTrace): string =>
  trace || [trace_id, agent, topic, model, prompt_version, ...tools].join('\n');

async function removeEverywhere(
  store: Store,
  config: Config,
  flagged: readonly FlaggedValue[],
  onHolder: (traceKey: string) => void = () => {},
): Promise<FlagResult> {
  const { database, keys } = store;
  const flags = { flagged, config: config.privacy, pseudonymKey: keys.pseudonym };
  const [scrub, holds] = [scrubbing(flags), mayHold(flagged)];
  await asOnlyWriter(store, () => rewriteText(database, NOTES, scrub));
  const results_changed = await rewriteText(database, RESULTS, scrub);
  const cases = await database.exclusive('curation', () => scrubRevisions(store, flags));
  const traces = await refilter(store, config, (stored) => {
    const isHolder = holds(textOf(stored));
    if (isHolder && scrub(textOf(stored)) !== textOf(stored)) onHolder(stored.trace_key);
    return isHolder;
  });
  const files_changed = await database.exclusive('curation', () => scrubFiles(store, flags));
  return { ...traces, results_changed, ...cases, files_changed };
}

/** Removes a value that one candidate holds from all that is stored, and from all that comes later. It can be repeated. */
export async function flagMissedValue(
  store: Store,
  config: Config,
  trace: string,
  flag: FlaggedValue,
): Promise<FlagResult> {
  const { database, keys } = store;
  const traceKey = await findCandidateKey(database, trace);
  if (traceKey === undefined) throw new UsageError('No candidate has that trace id.');
  const words = flag.value.match(/\p{L}[\p{L}\p{M}]*|\d+/gu) ?? [];
  if (essence(flag.value).length < 2 || words.length > MAX_FLAGGED_WORDS) {
    throw new UsageError(`A flagged value needs at least 2 letters or digits, and at most ${MAX_FLAGGED_WORDS} words.`);
  }
  const isKnown = (await readFlags(database, keys.pseudonym)).some(({ value }) => value === flag.value);
  for await (const page of isKnown ? [] : storedTracePages(database, { traceKeys: [traceKey] })) {
    if (!page.map(textOf).some(mayHold([flag]))) throw new UsageError('That candidate does not hold the value.');
  }
  await insertFlag(database, keys.pseudonym, [traceKey], flag);
  const others: string[] = [];
  const result = await removeEverywhere(store, config, [flag], (key) => key !== traceKey && others.push(key));
  await insertFlag(database, keys.pseudonym, others.slice(0, OTHER_HOLDERS), flag);
  return result;
}

/** Removes every flagged value again, since an earlier release or a restore can have left one. Undefined without flags. */
export async function repeatFlags(store: Store, config: Config): Promise<FlagResult | undefined> {
  const flagged = await readFlags(store.database, store.keys.pseudonym);
  return flagged.length > 0 ? removeEverywhere(store, config, flagged) : undefined;
}
