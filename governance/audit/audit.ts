import { setImmediate } from 'node:timers/promises';
import type { Case } from '../../lib/domain/case.ts';
import { messageOf } from '../../lib/domain/errors.ts';
import { loadModel } from '../../lib/inference/model.ts';
import type { PrivacyConfig } from '../../lib/privacy/config.ts';
import { escapeRegExp } from '../../lib/privacy/fields.ts';
import type { FlaggedValue } from '../../lib/privacy/types.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import type { Store } from '../../lib/store/open.ts';
import {
  caseTextPages,
  openFindingsOf,
  recordAudit,
  resultTextPages,
  type StoredFinding,
} from '../../lib/store/privacy/audits.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { readFlags } from '../../lib/store/privacy/flags.ts';
import { storedTracePages } from '../../lib/store/traces/traces.ts';
import { DEFAULT_MODEL, DEFAULT_MODEL_WORDS } from './defaults.ts';
import { createInspector, type Suspicion } from './inspect.ts';
import { currentSample, type ReviewState } from './sample.ts';
import { type EntityScanner, entityScanner } from './scanners/entities.ts';
import { SCANNERS } from './scanners/index.ts';
import { type Scanner, spansOf } from './scanners/scanner.ts';

interface AuditedRecord {
  readonly kind: 'candidate' | 'case' | 'result';
  readonly id: string;
  /** A candidate's trace key, which names it when its id is itself a finding. */
  readonly safeId?: string;
  readonly caseId?: string;
  readonly content: unknown;
  readonly fictional?: readonly string[] | undefined;
  readonly filterVersion?: string;
}

/** Everything in the evaluation store that holds text. */
async function* auditedRecords(database: Database): AsyncGenerator<AuditedRecord> {
  for await (const page of storedTracePages(database, { candidatesOnly: true })) {
    for (const { trace_id, trace_key, trace, filter_version } of page) {
      yield { kind: 'candidate', id: trace_id, safeId: trace_key, content: trace, filterVersion: filter_version };
    }
  }
  const fictionalByCase = new Map<string, readonly string[]>();
  for await (const page of caseTextPages(database)) {
    for (const { id, content: json } of page) {
      const { fictional, origin, ...rest } = JSON.parse(json) as Case;
      fictionalByCase.set(rest.id, [...(fictionalByCase.get(rest.id) ?? []), ...fictional]);
      // A case names those who reviewed and signed it on purpose.
      const { reviewed_by, signed_off_by, ...provenance } = origin;
      yield {
        kind: 'case',
        id,
        caseId: rest.id,
        content: { ...rest, origin: provenance },
        fictional,
      };
    }
  }
  for await (const page of resultTextPages(database)) {
    for (const { id, case_id, ...content } of page)
      yield { kind: 'result', id, caseId: case_id, content, fictional: fictionalByCase.get(case_id) };
  }
}

/** More are counted and not listed. */
const MAX_FINDINGS = 10_000;
const SEEN_BY_READER: Suspicion = { field: '', category: 'unknown', scanner: 'reader' };

interface AuditOptions {
  /** A folder or a name on Hugging Face; false for no model. */
  readonly model?: string | false;
  readonly modelWords?: number;
  readonly sampleSize?: number;
  /** Takes the place of the policy's allow list. */
  readonly allowed?: Pick<PrivacyConfig, 'allow' | 'allow_patterns'>;
}

export interface Finding extends Suspicion, Pick<AuditedRecord, 'kind' | 'id'> {}

export interface AuditReport {
  readonly checked: number;
  readonly checked_by_kind: Readonly<Record<AuditedRecord['kind'], number>>;
  readonly findings: readonly Finding[];
  readonly total_findings: number;
  readonly scanners: readonly string[];
  readonly model: { name: string; loaded: true; read: number; skipped: number } | { loaded: false; reason: string };
  readonly filter_version: string;
  /** Candidates that an earlier version of the filter wrote. */
  readonly outdated: number;
  readonly review: ReviewState;
}

/** The model's scanner, or the reason why it could not be loaded. */
async function openModel(model: string | false, words: number): Promise<EntityScanner | string> {
  if (model === false) return 'It was switched off.';
  try {
    return entityScanner(await loadModel(model), words);
  } catch (error) {
    return messageOf(error);
  }
}

/** Looks for flagged values, which a restore from an older backup can bring back. */
function flaggedScanner(flags: readonly FlaggedValue[]): Scanner {
  const patterns = flags.map(({ value, category }) => ({
    category,
    pattern: new RegExp(`(?<![\\p{L}\\d])${escapeRegExp(value)}(?![\\p{L}\\d])`, 'giu'),
  }));
  return {
    name: 'flagged',
    scan: (text) => patterns.flatMap(({ pattern, category }) => spansOf(text, pattern, () => category)),
  };
}

export async function auditStore(
  store: Store,
  config: PrivacyConfig,
  options: AuditOptions = {},
): Promise<AuditReport> {
  const { model = DEFAULT_MODEL, modelWords = DEFAULT_MODEL_WORDS, sampleSize } = options;
  const { database, keys } = store;
  const { version } = await filterOf(config, store)();
  const entities = await openModel(model, modelWords);
  const scanners = [
    ...SCANNERS,
    flaggedScanner(await readFlags(database, keys.pseudonym)),
    ...(typeof entities === 'string' ? [] : [entities]),
  ];
  const inspect = createInspector(scanners, { ...config, ...options.allowed });

  const review = await currentSample(database, version, sampleSize);
  const findings: StoredFinding[] = review.sample
    .filter(({ verdict, flagged }) => verdict === 'leak' && !flagged)
    .map(({ trace_id, trace_key }) => ({ kind: 'candidate', id: trace_id, ...SEEN_BY_READER, trace_key, case_id: '' }));
  // An audit without the model has not looked where the model did, so it clears none of those findings.
  if (typeof entities === 'string') findings.push(...(await openFindingsOf(database, 'model')));
  const checked = { candidate: 0, case: 0, result: 0 };
  let total = findings.length;
  let outdated = 0;
  for await (const record of auditedRecords(database)) {
    const { kind, id, safeId, caseId = '', content, fictional, filterVersion = version } = record;
    // Yields to the event loop, so that a server stays responsive.
    await setImmediate();
    checked[kind]++;
    outdated += Number(filterVersion !== version);
    const suspicions = await inspect(content, fictional);
    const shownId = suspicions.some(({ field }) => field === 'trace_id') ? (safeId ?? id) : id;
    const where = { kind, id: shownId, trace_key: safeId ?? '', case_id: caseId };
    for (const suspicion of suspicions) if (++total <= MAX_FINDINGS) findings.push({ ...where, ...suspicion });
  }
  const records = checked.candidate + checked.case + checked.result;
  await recordAudit(database, records, total, findings);
  return {
    checked: records,
    checked_by_kind: checked,
    findings: findings.map(({ trace_key: _key, case_id: _id, ...finding }) => finding),
    total_findings: total,
    scanners: scanners.map(({ name }) => name),
    model:
      typeof entities === 'string'
        ? { loaded: false, reason: entities }
        : { name: String(model), loaded: true, ...entities.counts },
    filter_version: version,
    outdated,
    review,
  };
}
