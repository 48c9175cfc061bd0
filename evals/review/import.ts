// Stores many labels at once. A model's go beside the production judge's, and never among people's.
import { boundedGroups } from '../../lib/domain/collections.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { ModelVerdict } from '../../lib/domain/model-label.ts';
import type { Verdict } from '../../lib/domain/review.ts';
import { insertLabels, type LabelTarget, labelTargets } from '../../lib/store/review/labels.ts';
import { writeResults } from '../../lib/store/traces/enrichment.ts';
import { type ReviewContext, reviewerName, withReviewLock } from './context.ts';
import { type BadRow, type LabelRow, readLabelFile } from './label-file.ts';

export interface LabelImportOptions {
  /** The person who gave the labels of rows that name nobody. */
  readonly reviewer?: string | undefined;
  /** The model that gave all the labels. */
  readonly model?: string | undefined;
  /** Replaces a person's label that says otherwise. */
  readonly replace?: boolean | undefined;
}

export interface LabelImport {
  /** Stored as people's, and as a model's. */
  readonly imported: number;
  readonly model_labels: number;
  /** Rows that said what was known already. */
  readonly unchanged: number;
  /** The lines whose trace is no candidate. */
  readonly not_found: readonly number[];
  readonly rejected: readonly BadRow[];
}

const AT_ONCE = { items: 2000, bytes: Number.POSITIVE_INFINITY };
const MODEL_VERDICTS: Readonly<Record<Verdict, ModelVerdict>> = { failure: 'fail', fine: 'pass', dismissed: 'unsure' };
const IMPORTED = '@imported';

/** Why the row cannot be stored, `unchanged` if it need not be, and otherwise undefined. */
function obstacle(row: LabelRow, target: LabelTarget, replace: boolean): string | undefined {
  if (row.judge) {
    if (target.judge_version && !target.judge_version.endsWith(IMPORTED)) return 'the production judge has labelled it';
    const isSame =
      target.judge_version === row.judge + IMPORTED && target.model_verdict === MODEL_VERDICTS[row.verdict];
    return isSame ? 'unchanged' : undefined;
  }
  if (!target.verdict) return undefined;
  if (row.verdict !== target.verdict) {
    return replace ? undefined : `it is labelled "${target.verdict}" already; --replace changes that`;
  }
  const saysMore = (['failure_mode', 'reason'] as const).some((field) => row[field] && row[field] !== target[field]);
  return replace && saysMore ? undefined : 'unchanged';
}

interface Accepted {
  readonly row: LabelRow;
  readonly target: LabelTarget;
}

async function storeLabels({ database }: ReviewContext, accepted: readonly Accepted[]): Promise<void> {
  const labelled_at = new Date().toISOString();
  const ofPeople = accepted
    .filter(({ row }) => !row.judge)
    .map(({ row: { verdict, failure_mode, reason, reviewer }, target }) => ({
      trace_key: target.trace_key,
      user_key: target.user_key,
      trace_id: target.trace_id,
      revision: target.label_revision + 1,
      previous: target.label_revision,
      verdict,
      failure_mode,
      reason,
      case_id: verdict === 'failure' ? target.case_id : '',
      reviewer,
      labelled_at,
      judged_stratum: target.stratum,
      judged_messages: target.message_count,
    }));
  const ofModels = accepted
    .filter(({ row }) => row.judge)
    .map(({ row, target: { trace_key, user_key, configuration, parts, content_hash } }) => ({
      trace_key,
      user_key,
      configuration,
      parts,
      content_hash,
      judge_version: row.judge + IMPORTED,
      verdict: MODEL_VERDICTS[row.verdict],
      failure_mode: row.failure_mode,
      reason: row.reason,
    }));
  await insertLabels(database, ofPeople);
  await writeResults(database, 'goldpan.judge_verdicts', ofModels);
}

/** Good rows are stored whatever becomes of the others, and importing a file again changes nothing. */
export async function importLabels(
  review: ReviewContext,
  file: string,
  account: string,
  options: LabelImportOptions = {},
): Promise<LabelImport> {
  const { database, store } = review;
  const reviewer = reviewerName(options.reviewer ?? account);
  const model = options.model === undefined ? '' : reviewerName(options.model);
  const all = await readLabelFile(file);
  const rows = all.filter((row): row is LabelRow => 'id' in row);
  if (!model && !options.reviewer && rows.some((row) => row.namesModel && !row.judge && !row.reviewer)) {
    throw new UsageError(`${file} names a model, and not who labelled. Say which, with --model or --reviewer.`);
  }
  const filter = await review.filter();
  const filtered = (text: string): string => text && String(filter.filterValue(text).value);
  const rejected = all.filter((row): row is BadRow => 'cause' in row);
  const result = { imported: 0, model_labels: 0, unchanged: 0, not_found: [] as number[], rejected };
  const firstRows = new Map<string, Pick<LabelRow, 'line' | 'verdict'>>();

  async function importGroup(group: readonly LabelRow[]): Promise<void> {
    const namesOf = (id: string): string[] => [store.identity.traceKey(id), id];
    const names = group.flatMap(({ id }) => namesOf(id));
    const found = await labelTargets(database, names);
    const targets = new Map(found.flatMap((one) => [one.trace_id, one.trace_key].map((name) => [name, one])));
    const accepted: Accepted[] = [];
    for (const given of group) {
      const [target] = namesOf(given.id).flatMap((name) => targets.get(name) ?? []);
      if (!target) {
        result.not_found.push(given.line);
        continue;
      }
      const row = {
        ...given,
        reviewer: given.reviewer || reviewer,
        judge: model || given.judge,
        failure_mode: filtered(given.failure_mode),
        reason: filtered(given.reason),
      };
      const slot = `${target.trace_key} ${row.judge !== ''}`;
      const first = firstRows.get(slot);
      if (!first) firstRows.set(slot, { line: row.line, verdict: row.verdict });
      const repeat = first && (first.verdict === row.verdict ? 'unchanged' : `contradicts line ${first.line}`);
      const cause = repeat ?? obstacle(row, target, options.replace ?? false);
      if (cause === 'unchanged') result.unchanged++;
      else if (cause) rejected.push({ line: row.line, cause });
      else accepted.push({ row, target });
    }
    await storeLabels(review, accepted);
    for (const { row } of accepted) result[row.judge ? 'model_labels' : 'imported']++;
  }

  for (const group of boundedGroups(rows, () => 0, AT_ONCE)) await withReviewLock(review, () => importGroup(group));
  rejected.sort((a, b) => a.line - b.line);
  return result;
}
