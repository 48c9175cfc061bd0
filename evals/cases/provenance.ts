// Ties cases to what the store knows of them and of their traces.

import type { Case } from '../../lib/domain/case.ts';
import { copiedKeys, ERASED_COPY, erasedCopies } from '../../lib/domain/copied.ts';
import { inputKey } from '../../lib/domain/coverage.ts';
import type { Identity } from '../../lib/domain/identity.ts';
import { mentionedKeys } from '../../lib/store/archive/erased.ts';
import { findSourceTraces, findTraceTimes } from '../../lib/store/curation/case-sources.ts';
import { type CaseRevision, erasedCaseIds, findCases } from '../../lib/store/curation/cases.ts';
import { barredAmong, findErased } from '../../lib/store/erasure/tombstones.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Finding, leavesOf } from './findings.ts';
import { type Substitute, substitutesAsIn } from './substitutes/substitutes.ts';

export interface Provenance {
  /** The store's latest revision of the case. */
  readonly latest: CaseRevision | undefined;
  readonly keys: Pick<CaseRevision, 'trace_key' | 'user_key' | 'identity_keys' | 'input_key' | 'judged_messages'>;
  /** What the system said in the trace. */
  readonly answers: readonly string[];
  /** Corpus files in which the pipeline found the words that the case has from its trace. */
  readonly contaminated_by: readonly string[];
  readonly findings: readonly Finding[];
}

/** Reports and dashboards refer to an id for years, so it must not come to mean another case. */
function reusesId(content: Case, latest: CaseRevision | undefined): boolean {
  if (!latest) return false;
  const [before, now] = [latest.case.origin.trace_key, content.origin.trace_key];
  if (before && now) return before !== now;
  return latest.status === 'retired' && !content.retired && inputKey(latest.case) !== inputKey(content);
}

/**
 * Every name under which the store may know the case's trace. The trace key alone is not enough: it may be missing, or
 * come from another store.
 */
function traceNames({ origin: { trace_key, trace_id } }: Case, identity: Identity): string[] {
  return [...(trace_key ? [trace_key] : []), ...(trace_id ? [identity.traceKey(trace_id), trace_id] : [])];
}

const wordsKey = (content: Case): number => inputKey({ ...content, fictional: [] });

const seal = (identity: Identity, ofCase: number, ofTrace: number): string =>
  identity.contentHash(`input ${ofCase} ${ofTrace}`);

/**
 * Ties a case's messages to those of its trace, where substitutes made them differ. It is keyed, since a plain hash of
 * the user's words would give a short number away.
 */
export function sealOf(identity: Identity, content: Case, original: Case): string | undefined {
  const [ofCase, ofTrace] = [wordsKey(content), wordsKey(original)];
  return ofCase === ofTrace ? undefined : seal(identity, ofCase, ofTrace);
}

/** The key of the inputs that a case covers. Once its messages are edited, the seal no longer holds. */
function coveredKey(identity: Identity, content: Case, ofTrace: readonly number[] = []): number {
  const { input_seal } = content.origin;
  const ofCase = input_seal === undefined ? undefined : wordsKey(content);
  return ofTrace.find((key) => ofCase !== undefined && seal(identity, ofCase, key) === input_seal) ?? inputKey(content);
}

/** When the trace of each of these cases happened, by case id, where the store has that trace. */
export async function traceTimes({ database, identity }: Store, cases: readonly Case[]): Promise<Map<string, number>> {
  const times = await findTraceTimes(
    database,
    cases.flatMap((one) => traceNames(one, identity)),
  );
  return new Map(
    cases.flatMap((one) => {
      const [time] = traceNames(one, identity).flatMap((name) => times.get(name) ?? []);
      return time === undefined ? [] : [[one.id, time]];
    }),
  );
}

/** A number from the trace that was typed into the file. It would go into git, and no agent could ever say it. */
function realNumberFindings({ expected, assertions, origin, retired }: Case, substitute: Substitute): Finding[] {
  const written = retired ? [] : leavesOf({ expected, assertions, origin: { reason: origin.reason } });
  return written.flatMap(([path, text]): Finding[] => {
    // A shorter one may have a substitute in the case by chance.
    const real = text.match(/[A-Za-z\d]{5,}/g)?.find((token) => substitute(token) !== token);
    const cause = real && `names a record by its real number; in this case it is ${substitute(real)}`;
    return cause ? [{ level: 'incomplete', path, cause }] : [];
  });
}

export async function provenanceOf(
  { database, identity, keys: { pseudonym } }: Store,
  cases: readonly Case[],
): Promise<Provenance[]> {
  const namesOf = (content: Case): string[] => traceNames(content, identity);
  const [traces, stored, erasedIds, barred, mentioned] = await Promise.all([
    findSourceTraces(database, cases.flatMap(namesOf)),
    findCases(
      database,
      cases.map((one) => one.id),
    ),
    erasedCaseIds(database),
    barredAmong(database),
    mentionedKeys(
      database,
      identity,
      cases.map((one) => Buffer.from(JSON.stringify([one.input, one.context, one.expected]))),
    ),
  ]);
  const byName = new Map(traces.flatMap((trace) => [trace.trace_key, trace.trace_id].map((name) => [name, trace])));
  const links = cases.map((content, i) => {
    const names = namesOf(content);
    const trace = names.map((name) => byName.get(name)).find(Boolean);
    const latest = stored.get(content.id);
    const keys = {
      trace_key: trace?.trace_key ?? names[0] ?? latest?.trace_key ?? '',
      user_key: trace?.user_key || content.origin.user_key || latest?.user_key || '',
      identity_keys: [...new Set([...(trace?.identity_keys ?? []), ...(latest?.identity_keys ?? [])])],
      input_key: coveredKey(identity, content, trace?.input_keys),
      judged_messages: latest?.judged_messages || (trace?.message_count ?? 0),
    };
    const erasable = [...names, keys.trace_key, keys.user_key, ...barred(keys.identity_keys), ...(mentioned[i] ?? [])];
    return { content, trace, latest, keys, erasable };
  });
  const erased = await findErased(
    database,
    links.flatMap(({ erasable, content }) => [...erasable, ...copiedKeys(content)]),
  );

  return links.map(({ content, trace, latest, keys, erasable }) => {
    const findings: Finding[] = [];
    const refuse = (path: Finding['path'], cause: string): number => findings.push({ level: 'unsafe', path, cause });
    if (erasedIds.has(content.id) || erasable.some((key) => erased.has(key))) {
      refuse(['id'], 'this case, its trace or its customer was erased; delete the file');
    }
    for (const path of erasedCopies(content, erased)) refuse(path, ERASED_COPY);
    if (trace?.holdout) refuse(['origin', 'trace_id'], 'this trace is in the holdout, and can never become a case');
    if (reusesId(content, latest)) refuse(['id'], 'belongs to another case; an id is never used again');
    const contaminated_by = trace?.input_keys.includes(keys.input_key) ? trace.contaminated_by : [];
    const substitute = trace && substitutesAsIn(content, pseudonym);
    if (substitute) findings.push(...realNumberFindings(content, substitute));
    const said = trace?.answers ?? [];
    // A reviewer may copy an answer with its real record numbers, or with their substitutes.
    const answers = [...new Set([...said, ...(substitute?.(said) ?? [])])];
    return { latest, keys, answers, contaminated_by, findings };
  });
}
