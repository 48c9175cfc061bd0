import type { CaseResult, Run, RunSummary } from '../../../lib/domain/run.ts';
import { outcomeOf } from '../gate.ts';
import { caseTally, caveatsOf, explainCase, labelOf, notable, trialTally, versionsOf } from './explain.ts';
import { code, codeBlock, markdownPage } from './markup.ts';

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
    notable(run.results).map((result) => caseSection(labelOf(result), result)),
  );
}
