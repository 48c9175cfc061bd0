// The learned model, and how it scores a trace. A score is a sum of parts, so that each part can be explained.
import { sumOf } from '../../lib/domain/collections.ts';
import { SUSPECT_RISK } from '../../lib/signals/signals.ts';
import { type Calibration, calibrated } from '../../lib/statistics/calibration.ts';
import { type Comparison, compare, type Peers } from './peers.ts';
import { COUNTS, type Profile, viewOf } from './profile.ts';
import { type Vector, type Vocabulary, vectorOf } from './vectors.ts';

/** Raise it when a stored model would score otherwise, as after a change of features. That model is then replaced. */
export const MODEL_FORMAT = 1;

/**
 * The numbers that describe a trace. `prior` is what one standard deviation adds to the score before anything is
 * learned, so that a few labels start from the signals. `weight` is how freely the labels may change that.
 */
export const MEASURES = [
  { name: 'signals', prior: 0.06, weight: 0.005 },
  { name: 'dissent', prior: 0.04, weight: 0.005 },
  { name: 'rivalry', prior: 0.03, weight: 0.005 },
  ...COUNTS.map((name) => ({ name, prior: 0, weight: 0.004 })),
] as const;

export interface Scale {
  readonly mean: number;
  readonly deviation: number;
}

export interface RiskModel {
  readonly vocabulary: Vocabulary;
  /** The examples come first among them. */
  readonly peers: Peers;
  readonly scales: readonly Scale[];
  readonly termWeights: Float32Array;
  readonly measureWeights: readonly number[];
  /** What a full likeness to each example adds. */
  readonly exampleWeights: Float32Array;
  readonly calibration: Calibration;
  /** The share of failures among the traces that the examples stand for. */
  readonly usualRisk: number;
  /** For each term of `signalTermsOf`, how many known successes have it. */
  readonly falseAlarms: ReadonlyMap<number, number>;
}

/** Each signal of a trace, alone and with its tool. */
export function signalTermsOf({ terms }: Profile): number[] {
  return [...terms].filter((term) => viewOf(term) === 'signals');
}

/**
 * Old labels say nothing of a new kind of failure, so the model alone would rank it low. A suspect trace therefore
 * keeps the risk of its signals, until known successes have shown each of them to be a false alarm.
 */
function unrefutedRisk({ falseAlarms }: RiskModel, profile: Profile): number {
  const counts = signalTermsOf(profile).map((term) => falseAlarms.get(term) ?? 0);
  if (profile.signalsRisk < SUSPECT_RISK || counts.length === 0) return 0;
  return profile.signalsRisk / 2 ** Math.min(...counts);
}

export function measuresOf({ signalsRisk, counts }: Profile, { dissent, rivalry }: Comparison): number[] {
  return [signalsRisk, dissent, rivalry, ...counts];
}

const FURTHEST = 3;

export function standardised(measures: readonly number[], scales: readonly Scale[]): number[] {
  return scales.map(({ mean, deviation }, i) =>
    Math.max(-FURTHEST, Math.min(FURTHEST, ((measures[i] ?? mean) - mean) / deviation)),
  );
}

export interface Score {
  readonly risk: number;
  /** What each term adds. */
  readonly terms: Vector;
  /** In the order of `MEASURES`: each in standard deviations, and what it adds. */
  readonly measures: readonly { readonly value: number; readonly adds: number }[];
  /** What its likeness to known runs adds, other than to itself. */
  readonly precedents: number;
  readonly comparison: Comparison;
}

export function score(model: RiskModel, profile: Profile): Score {
  const { vocabulary, peers, termWeights, measureWeights, exampleWeights } = model;
  const comparison = compare(peers, vocabulary, profile);
  const terms = vectorOf(vocabulary, profile).map(({ column, value }) => ({
    column,
    value: value * (termWeights[column] as number),
  }));
  const measures = standardised(measuresOf(profile, comparison), model.scales).map((value, i) => ({
    value,
    adds: value * (measureWeights[i] as number),
  }));
  let [precedents, own] = [0, 0];
  exampleWeights.forEach((weight, example) => {
    const adds = weight * (comparison.likeness[example] as number);
    if (peers.fingerprints[example] === profile.fingerprint) own += adds;
    else precedents += adds;
  });
  const sum = sumOf(terms, ({ value }) => value) + sumOf(measures, ({ adds }) => adds) + precedents + own;
  const risk = 1 - (1 - calibrated(model.calibration, sum)) * (1 - unrefutedRisk(model, profile));
  return { risk, terms, measures, precedents, comparison };
}
