import type { CurationConfig } from '../../lib/config/evals.ts';
import type { Case } from '../../lib/domain/case.ts';
import type { Finding } from './findings.ts';

export const FAILURE_MODES: Readonly<Record<string, string>> = {
  wrong_tool_selection: 'Called the wrong tool, or none where one was needed',
  wrong_tool_arguments: 'Called the right tool with wrong or malformed arguments',
  bad_retrieval: 'Retrieved stale or irrelevant documents, or missed the right one',
  wrong_answer: 'Had the facts and answered wrongly',
  hallucination: 'Stated what no tool or document supports',
  lost_context: 'Forgot or confused something said earlier',
  policy_violation: 'Did what the business policy forbids',
  unsafe_output: 'Said something harmful, or disclosed what it must not',
  format_violation: 'Broke the required structure or format',
  missing_refusal: 'Complied where it should have declined',
  needless_refusal: 'Declined or escalated what it should have done',
  incomplete_task: 'Stopped before the task was done',
  crash: 'Ended in an error',
};

export function failureModes(config: CurationConfig): string[] {
  return [...new Set([...Object.keys(FAILURE_MODES), ...(config.failure_modes ?? [])])];
}

/** An unknown failure mode is only a warning, unless the config lists the team's failure modes. */
export function classificationFindings({ failure_mode, severity }: Case, config: CurationConfig): Finding[] {
  const known = failureModes(config);
  const level = config.failure_modes ? 'incomplete' : 'warning';
  const findings: Finding[] = [];
  if (!failure_mode) findings.push({ level, path: ['failure_mode'], cause: 'is missing' });
  else if (!known.includes(failure_mode)) {
    const cause = `is not in the taxonomy; add it to curation.failure_modes, or use one of ${known.join(', ')}`;
    findings.push({ level, path: ['failure_mode'], cause });
  }
  if (!severity) findings.push({ level: 'warning', path: ['severity'], cause: 'is missing' });
  return findings;
}
