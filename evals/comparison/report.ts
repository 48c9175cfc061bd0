import { percent } from '../../lib/domain/text.ts';
import { caseSection, versionLine } from '../runner/reports/markdown.ts';
import { code, markdownPage } from '../runner/reports/markup.ts';
import { type Comparison, describeLeftOut, type Side } from './compare.ts';

const points = (share: number): string => `${share < 0 ? '' : '+'}${(share * 100).toFixed(1)}`;

export function headlineOf({ regressed, fixed, errored, cases }: Comparison): string {
  return `${regressed.length} regressed, ${fixed.length} fixed and ${errored.length} errored, of ${cases} compared`;
}

function passK({ pass_k }: Side): string {
  return `pass^${pass_k.length} ${percent(pass_k.at(-1) ?? 0)}`;
}

/** Sentences that hold figures alone, and so are safe in any format. */
export function findingsOf(comparison: Comparison): string[] {
  const { a, b, difference, interval, p_value, verdict, split, only_in_a, only_in_b } = comparison;
  const range = `95% interval ${points(interval.low)} to ${points(interval.high)}`;
  const p = p_value < 0.001 ? 'p < 0.001' : `p = ${p_value.toFixed(3)}`;
  const [system, rest] = [points(split?.system_change ?? 0), points(split?.unattributed ?? 0)];
  return [
    `Cases that pass: ${percent(a.pass_rate)} before, ${percent(b.pass_rate)} after.`,
    `Trials: ${passK(a)} before, ${passK(b)} after.`,
    `Paired difference: ${points(difference)} points (${range}); exact McNemar ${p}.`,
    `Overall: ${verdict}.`,
    split && `System change on the shared cases: ${system} points. Unattributed: ${rest} points.`,
    only_in_a.length + only_in_b.length > 0 &&
      `Cases not shared, and so not compared: ${only_in_a.length} before, ${only_in_b.length} after.`,
  ].filter((line) => typeof line === 'string');
}

export function markdownComparison(comparison: Comparison): string {
  const { a, b, flips, errored, not_compared, notes } = comparison;
  const facts = [`Before: ${versionLine(a)}`, `After: ${versionLine(b)}`, ...findingsOf(comparison)];
  return markdownPage(
    [`## Goldpan: ${headlineOf(comparison)}`, facts.map((fact) => `- ${fact}`).join('\n'), `_${notes.join(' ')}_`],
    [
      ...flips.map(({ change, before, after }) => caseSection(change, change === 'fixed' ? before : after)),
      ...errored.map((id) => `### ${code(id)}: errored`),
      ...not_compared.map((one) => `- Not compared: ${code(one.case_id)}, ${describeLeftOut(one)}`),
    ],
  );
}
