import { nameOf } from '../../../evals/datasets/versions.ts';
import { type Changelog, type DatasetVersion, gates } from '../../../lib/domain/dataset.ts';
import { count } from '../../text.ts';

const LINES_SHOWN = 50;

export function describeChangelog({ added, changed, retired }: Changelog, limit: number = LINES_SHOWN): string {
  const lines = [
    ...retired.map(({ id, reason }) => `  retired  ${id}: ${reason.replaceAll('_', ' ')}`),
    ...changed.map(({ id, fields }) => `  changed  ${id}${fields.length > 0 ? `: ${fields.join(', ')}` : ''}`),
    ...added.map((id) => `  added    ${id}`),
  ];
  const more = lines.length > limit ? [`  and ${count(lines.length - limit, 'more', 'more')}`] : [];
  const totals = `${added.length} added, ${changed.length} changed, ${retired.length} retired`;
  return [totals, ...lines.slice(0, limit), ...more].join('\n');
}

export function describeVersion(version: DatasetVersion): string {
  const { job, members, erased, hash } = version;
  const role = gates(job) ? job : `${job}, which reports and never gates`;
  const amended = erased.length > 0 ? `, amended by the erasure of ${count(erased.length, 'case')}` : '';
  return `${nameOf(version)} (${role}): ${count(members.length - erased.length, 'case')}, hash ${hash.slice(0, 12)}${amended}`;
}

/** For `--json`. Erasures are part of the changelog. */
export function versionAsJson({ members, erased, changelog, ...version }: DatasetVersion): object {
  return {
    ...version,
    cases: members.length - erased.length,
    amended: erased.length > 0,
    changelog: { ...changelog, erased },
  };
}
