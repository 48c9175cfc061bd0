// How a pattern is described, wherever it is shown.
import type { ReactNode } from 'react';
import type { Pattern } from '../../../insights/patterns/types.ts';
import { day, integer, percent, spaced } from '../format.ts';
import { Badge, type Tone } from '../ui/status.tsx';

export type PatternFacts = Omit<Pattern, 'series'>;

/** A figure that was weighted up from a sample is marked as an estimate. */
export const estimate = (traces: number, counted: number): string =>
  `${Math.round(traces) > counted ? '≈ ' : ''}${integer(traces)}`;

export const isAlarming = ({ state, returned, trend }: PatternFacts): boolean =>
  returned || (state === 'open' && (trend === 'new' || trend === 'rising'));

/** `prompt_version=v8` reads as "prompt v8". */
export const linkName = (link: string): string => link.replace(/^prompt_version=/, 'prompt=').replace('=', ' ');

export const changeText = ({ at, share_before, share_after }: NonNullable<Pattern['change']>): string =>
  `From ${percent(share_before)} to ${percent(share_after)} of traces since ${day(at)}`;

const TREND_TONES: Readonly<Record<Pattern['trend'], Tone>> = {
  new: 'bad',
  rising: 'bad',
  steady: 'plain',
  falling: 'good',
};

export function TrendBadge({ pattern: { trend, returned, state } }: { pattern: PatternFacts }): ReactNode {
  if (returned) return <Badge tone="bad">returned</Badge>;
  return state === 'open' ? <Badge tone={TREND_TONES[trend]}>{trend}</Badge> : <Badge>{state}</Badge>;
}

export function ModelTitleBadge({ pattern }: { pattern: PatternFacts }): ReactNode {
  return pattern.title_by === 'model' && <Badge tone="info">title by a model</Badge>;
}

export function failureModeText({ failure_mode, failure_mode_by }: PatternFacts): string {
  return failure_mode_by === 'model' ? `${spaced(failure_mode)}, says a model` : spaced(failure_mode);
}
