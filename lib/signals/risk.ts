import type { Run, Sighting } from './run.ts';
import { strainOf } from './strain.ts';

/** By default, a trace with no outcome is `suspect` from this risk up. */
export const SUSPECT_RISK = 0.5;

/** The log-odds at which a trace without a plain failure reaches the threshold. */
const SUSPECT_LOG_ODDS = 3.8;
/** What a signal adds to the log-odds where sound runs can have it too. */
const WEAK_SIGNAL = 0.1;
/** An agent that works alone on one task makes many changes as a matter of course, so strain alone cannot keep it. */
const MIN_STRAINED_TURNS = 3;

/** Each kind of plain failure halves the distance to 1, so that one alone reaches the threshold. */
export function riskOf(run: Run, sightings: readonly (Sighting & { readonly signal: string })[]): number {
  const signals = new Set(sightings.map(({ signal }) => signal)).size;
  const plain = new Set(sightings.filter(({ isPlain }) => isPlain).map(({ signal }) => signal)).size;
  const logOdds = strainOf(run) + WEAK_SIGNAL * signals - SUSPECT_LOG_ODDS;
  const ceiling = run.requests.length < MIN_STRAINED_TURNS ? 0.49 : 1;
  const weak = Math.min(ceiling, 1 / (1 + Math.exp(-logOdds)));
  return Math.round(10_000 * (1 - (1 - weak) * (1 - SUSPECT_RISK) ** plain)) / 10_000;
}
