import type { CaseResult, Run, RunSummary } from '../../../lib/domain/run.ts';
import { outcomeOf } from '../gate.ts';
import {
  caseTally,
  caveatsOf,
  explainCase,
  labelOf,
  problemCases,
  sanitise,
  trialTally,
  versionsOf,
} from './explain.ts';

// Users' text goes into Markdown only as code, where it can be no link, image, tag or mention.

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST_REPORT = 60_000;

function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function code(text: string): string {
  const line = sanitise(text).replace(/\s+/g, ' ').trim();
  const ticks = ticksAround(line, 1);
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : line && `\`${line}\``;
}

function codeBlock(text: string): string {
  const fence = ticksAround(text, 3);
  return `${fence}text\n${sanitise(text)}\n${fence}`;
}

/** The opening, and as many whole cases as a comment holds. */
export function markdownPage(opening: readonly string[], cases: readonly string[]): string {
  let length = opening.join('\n\n').length;
  const shown = cases.filter((section) => {
    length += section.length + 2;
    return length <= LONGEST_REPORT;
  });
  const rest = shown.length < cases.length ? [`Cases left out for length: ${cases.length - shown.length}.`] : [];
  return `${[...opening, ...shown, ...rest].join('\n\n')}\n`;
}

const HEADLINES = { passed: 'passed', failed: 'failed', errored: 'could not decide' };

export function versionLine(run: RunSummary): string {
  const versions = versionsOf(run).map(([name, value]) => `${name} ${code(value)}`);
  return [`run ${code(run.run_id)}`, ...versions].join(', ');
}

export function caseSection(label: string, result: CaseResult): string {
  const names = [result.failure_mode, ...result.failed_assertions].filter(Boolean).map(code);
  const heading = `### ${code(result.case_id)}: ${label}`;
  return [heading, [`Trials: ${trialTally(result)}`, ...names].join(' · '), codeBlock(explainCase(result))].join(
    '\n\n',
  );
}

export function markdownReport(run: Run): string {
  return markdownPage(
    [
      `## Goldpan gate ${HEADLINES[outcomeOf(run)]}`,
      `**${caseTally(run)}** in ${versionLine(run)}.`,
      `_${caveatsOf(run).join(' ')}_`,
    ],
    problemCases(run.results).map((result) => caseSection(labelOf(result), result)),
  );
}
