// Fits the model by kernel ridge regression, and measures it on examples that it was not fitted to.
import { serialize } from 'node:v8';
import { sumOf } from '../../lib/domain/collections.ts';
import { calibrate } from '../../lib/statistics/calibration.ts';
import { auc, aucByChance } from '../../lib/statistics/ranking.ts';
import { dot, solveRidge } from '../../lib/statistics/ridge.ts';
import { defineLongTask } from '../../lib/workers/pool.ts';
import { foldsOf, type Grouped } from './folds.ts';
import { MEASURES, measuresOf, type RiskModel, type Scale, signalTermsOf, standardised } from './model.ts';
import { compare, peersOf } from './peers.ts';
import type { Profile } from './profile.ts';
import { dotWithAll, indexOf, vectorOf, vocabularyOf } from './vectors.ts';

export interface Run {
  readonly profile: Profile;
  /** How many traces of production it stands for. */
  readonly weight: number;
}

export interface Example extends Run, Grouped {}

export interface TrainingSet {
  readonly examples: readonly Example[];
  /** Candidates of which nothing is known. They serve as peers. */
  readonly others: readonly Run[];
}

export interface Quality {
  /** Cross-validated. */
  readonly auc: number;
  /** Of the signals' risk, on the same examples. */
  readonly signals_auc: number;
  /** What a ranking that knows nothing reaches about once in 40 times, on this many examples. */
  readonly chance_auc: number;
  readonly folds: number;
}

/** Most failures are subtle, and call for caution. Where a few words settle it, the light penalty wins clearly. */
const PENALTIES = { cautious: 2, light: 0.2 };
const CLEAR_WIN = 0.02;
const LIKENESS_WEIGHT = 2;
const LEAST_DEVIATION = 0.1;
const MOST_EMPHASIS = 4;

function scaleOf(values: readonly number[]): Scale {
  const mean = sumOf(values, (value) => value) / values.length;
  const variance = sumOf(values, (value) => (value - mean) ** 2) / values.length;
  return { mean, deviation: Math.max(LEAST_DEVIATION, Math.sqrt(variance)) };
}

/**
 * That failures are kept more often than successes shifts all scores alike, and the calibration undoes it. Rates that
 * differ within a class would tilt the ranking, so there the examples are weighted, within limits.
 */
function emphasisOf(examples: readonly Example[]): number[] {
  const [ofSuccess = 1, ofFailure = 1] = [false, true].map((failed) => {
    const members = examples.filter((one) => one.failed === failed);
    return sumOf(members, ({ weight }) => weight) / members.length;
  });
  return examples.map(({ failed, weight }) =>
    Math.max(1 / MOST_EMPHASIS, Math.min(MOST_EMPHASIS, weight / (failed ? ofFailure : ofSuccess))),
  );
}

/** Needs both failures and successes, each in more than one tied group. */
export function train({ examples, others }: TrainingSet): { model: RiskModel; quality: Quality } {
  const runs = [...examples, ...others];
  const vocabulary = vocabularyOf(runs.map(({ profile }) => profile));
  const peers = peersOf(vocabulary, runs);
  const vectors = examples.map(({ profile }) => vectorOf(vocabulary, profile));
  const index = indexOf(vocabulary, vectors);

  // How alike each two examples are: in their terms, their changes and their measures. The 1 stands for an intercept.
  const kernel = vectors.map((vector) => dotWithAll(index, vector));
  const rawMeasures = examples.map(({ profile }, i) => {
    const comparison = compare(peers, vocabulary, profile);
    kernel[i]?.forEach((value, j, row) => {
      row[j] = 1 + value + LIKENESS_WEIGHT * (comparison.likeness[j] as number);
    });
    return measuresOf(profile, comparison);
  });
  const scales = MEASURES.map((_, m) => scaleOf(rawMeasures.map((one) => one[m] as number)));
  const measures = rawMeasures.map((one) => Float64Array.from(standardised(one, scales)));
  for (const [i, row] of kernel.entries()) {
    const weighted = Float64Array.from(MEASURES, ({ weight }, m) => weight * (measures[i]?.[m] as number));
    for (const [j, other] of measures.entries()) (row[j] as number) += dot(weighted, other);
  }

  const priorWeights = Float64Array.from(MEASURES, ({ prior }) => prior);
  const priors = measures.map((one) => dot(priorWeights, one));
  const failed = examples.map((one) => one.failed);
  const targets = priors.map((prior, i) => Number(failed[i]) - prior);
  const emphasis = emphasisOf(examples);
  const fit = (penalty: number, leftOut: readonly number[] = []): Float64Array =>
    solveRidge(
      kernel,
      targets,
      emphasis.map((one) => penalty / one),
      leftOut,
    );

  const folds = foldsOf(examples);
  function crossValidate(penalty: number): { penalty: number; scores: number[]; auc: number } {
    const scores = [...priors];
    for (const fold of folds) {
      const weights = fit(penalty, fold);
      for (const i of fold) (scores[i] as number) += dot(kernel[i] as Float64Array, weights);
    }
    return { penalty, scores, auc: auc(scores, failed) };
  }
  const [cautious, light] = [crossValidate(PENALTIES.cautious), crossValidate(PENALTIES.light)];
  const chosen = light.auc > cautious.auc + CLEAR_WIN ? light : cautious;

  const weights = fit(chosen.penalty);
  const termWeights = new Float32Array(vocabulary.terms.length);
  for (const [i, vector] of vectors.entries()) {
    for (const { column, value } of vector) (termWeights[column] as number) += value * (weights[i] as number);
  }
  const intercept = weights.reduce((sum, weight) => sum + weight, 0);
  const falseAlarms = new Map<number, number>();
  for (const term of examples.flatMap((one) => (one.failed ? [] : signalTermsOf(one.profile)))) {
    falseAlarms.set(term, (falseAlarms.get(term) ?? 0) + 1);
  }
  const model = {
    falseAlarms,
    vocabulary,
    peers,
    scales,
    termWeights,
    measureWeights: MEASURES.map(({ prior, weight }, m) => {
      const column = Float64Array.from(measures, (one) => one[m] as number);
      return prior + weight * dot(column, weights);
    }),
    exampleWeights: Float32Array.from(weights, (weight) => LIKENESS_WEIGHT * weight),
    calibration: calibrate(examples.map((one, i) => ({ ...one, score: (chosen.scores[i] as number) - intercept }))),
    usualRisk: sumOf(examples, (one) => (one.failed ? one.weight : 0)) / sumOf(examples, (one) => one.weight),
  };
  const signalsRisks = examples.map(({ profile }) => profile.signalsRisk);
  const quality = {
    auc: chosen.auc,
    signals_auc: auc(signalsRisks, failed),
    chance_auc: aucByChance(failed),
    folds: folds.length,
  };
  return { model, quality };
}

function trainToBytes(set: TrainingSet): { bytes: Uint8Array; quality: Quality } {
  const { model, quality } = train(set);
  return { bytes: serialize(model), quality };
}

/** Gives the model as it is stored. */
export const trainApart = defineLongTask(import.meta.url, trainToBytes);
