import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../../lib/domain/errors.ts';
import { loadModel } from '../../lib/inference/model.ts';
import type { PrivacyConfig } from '../../lib/privacy/config.ts';
import { escapeRegExp } from '../../lib/privacy/fields.ts';
import type { FlaggedValue } from '../../lib/privacy/types.ts';
import type { Store } from '../../lib/store/open.ts';
import { openFindingsOf, recordAudit, type StoredFinding } from '../../lib/store/privacy/audits.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { readFlags } from '../../lib/store/privacy/flags.ts';
import { DEFAULT_MODEL, DEFAULT_MODEL_WORDS } from './defaults.ts';
import { createInspector, type Suspicion } from './inspect.ts';
import { type AuditedRecord, auditedRecords } from './records.ts';
import { currentSample, type ReviewState } from './review.ts';
import { type EntityScanner, entityScanner } from './scanners/entities.ts';
import { SCANNERS } from './scanners/index.ts';
import { type Scanner, spansOf } from './scanners/scanner.ts';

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

/** The scanner, or why there is none. */
async function openModel(model: string | false, words: number): Promise<EntityScanner | string> {
  if (model === false) return 'It was switched off.';
  try {
    return entityScanner(await loadModel(model), words);
  } catch (error) {
    return messageOf(error);
  }
}

/** A flagged value comes back with a backup from before the flag. */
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
    // A server takes other requests in between.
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
