import { userTurns } from '../../lib/domain/conversation.ts';
import type { CaseOutline } from '../../lib/store/curation/cases.ts';

const GLIMPSE_LENGTH = 160;

export interface CaseRow {
  readonly id: string;
  /** The user's last words. */
  readonly input: string;
  readonly failure_mode: string;
  readonly severity: string;
  readonly reviewed_by: string;
}

/** What a table shows of a case. */
export function caseRow({ id, input, failure_mode = '', severity, origin }: CaseOutline['case']): CaseRow {
  const said = userTurns(input.messages).at(-1) ?? '';
  return {
    id,
    input: said.slice(0, GLIMPSE_LENGTH),
    failure_mode,
    severity: severity ?? '',
    reviewed_by: origin.reviewed_by ?? '',
  };
}
