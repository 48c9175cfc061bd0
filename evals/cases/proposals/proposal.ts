import type { CaseAssertion } from '../../../lib/domain/case.ts';
import type { JsonObject } from '../../../lib/domain/json.ts';
import type { RecordedCall } from '../calls.ts';

/** What a proposal can rest on, the surest first. The surest one decides the turn. */
export const GROUNDS = [
  'differs_from_own_sound_runs',
  'lacks_from_own_sound_runs',
  'plain_signal',
  'differs_from_sound_runs',
  'user_objects',
  'faint_signal',
  'last_change',
  'guess',
] as const;

export type Ground = (typeof GROUNDS)[number];

export interface Proposal {
  readonly turn: number;
  readonly ground: Ground;
  /** The tool of the call in which a signal was seen. */
  readonly seenIn?: string | undefined;
  /** Its `description` says why it is proposed. */
  readonly assertion: CaseAssertion;
}

const withArguments = (tool: string, given: JsonObject): JsonObject =>
  Object.keys(given).length > 0 ? { tool, arguments: given } : { tool };

export function forbidding(tool: string, given: JsonObject, description: string): CaseAssertion {
  return { kind: 'no_tool_called', ...withArguments(tool, given), description };
}

export function requiring(tool: string, given: JsonObject, description: string): CaseAssertion {
  return { kind: 'tool_called', ...withArguments(tool, given), description };
}

export function inOrder(first: RecordedCall, second: RecordedCall, description: string): CaseAssertion {
  return { kind: 'tool_sequence', tools: [first.tool, second.tool], description };
}

export function judged(rubric: 'faithfulness' | 'task_completion', description: string): CaseAssertion {
  return { kind: 'llm_judge', rubric, description };
}
