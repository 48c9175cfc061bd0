// What the command, the workbench and other programs get. This module has only types, so a browser can load it.
import type { Member } from '../../lib/store/patterns/describe.ts';
import type { PatternState } from '../../lib/store/patterns/edits.ts';

export type { PatternState };
export type Trend = 'new' | 'rising' | 'steady' | 'falling';

export interface SeriesPoint {
  /** The start of the period. Periods with no traffic are left out. */
  readonly start: string;
  readonly estimated_traces: number;
  /** Of all traces in that period. */
  readonly share: number;
}

export interface Pattern {
  readonly id: string;
  readonly title: string;
  /** A model's title must be shown as one. */
  readonly title_by: 'goldpan' | 'person' | 'model';
  /** Its candidates. */
  readonly traces: number;
  /** The traces in production that those stand for. */
  readonly estimated_traces: number;
  /** Of that estimate, at 95%. It has no width where every such trace was kept. */
  readonly interval: { readonly low: number; readonly high: number };
  readonly trend: Trend;
  /** When its share changed, and what it was before and after. Null where it is steady. */
  readonly change: { readonly at: string; readonly share_before: number; readonly share_after: number } | null;
  /** Such as `prompt_version=v8`. */
  readonly linked_to: readonly string[];
  readonly state: PatternState;
  /** It was resolved, and has happened since. */
  readonly returned: boolean;
  readonly failure_mode: string;
  /** `person` set it on the pattern. `reviewers` and `model` gave it to most of the members that have one. */
  readonly failure_mode_by: 'person' | 'reviewers' | 'model' | '';
  /** The signal that its members share, `crash`, or empty. */
  readonly signal: string;
  readonly tool: string;
  /** Its commonest topics. */
  readonly topics: readonly { readonly topic: string; readonly traces: number }[];
  readonly first_seen: string;
  readonly last_seen: string;
  readonly series: readonly SeriesPoint[];
  /** The ready cases that were cut from its members. */
  readonly cases: readonly string[];
  readonly draft_cases: readonly string[];
  /** The patterns that were merged into it. */
  readonly merged: readonly string[];
}

export interface PatternList {
  /** By estimated traces, the largest first. */
  readonly patterns: readonly Pattern[];
  /** How many there are without the limit. */
  readonly total: number;
  /** The length of a point in a series: a day, unless the traces span under eight days or over sixteen weeks. */
  readonly period_seconds: number;
}

export interface PatternExample extends Omit<Member, 'cluster_id' | 'message'> {
  /** The user's first words. */
  readonly opening: string;
  /** The message that shows the failure, with its index in the trace. Null where the trace has none. */
  readonly failing_message: { readonly index: number; readonly role: string; readonly text: string } | null;
}

export interface PatternDetail extends Pattern {
  readonly period_seconds: number;
  readonly examples: readonly PatternExample[];
}
