// Turns a score into a probability, with a logistic curve (Platt scaling).
import { sumOf } from '../domain/collections.ts';

export interface Calibration {
  readonly slope: number;
  readonly offset: number;
}

interface Observation {
  readonly score: number;
  readonly failed: boolean;
  readonly weight: number;
}

export const calibrated = ({ slope, offset }: Calibration, score: number): number =>
  1 / (1 + Math.exp(-slope * score - offset));

const STEPS = 25;
/** Keeps the slope finite where the scores part the two classes completely. */
const PENALTY = 0.02;
/** A curve that fell or lay flat would change the order of the scores. */
const LEAST_SLOPE = 0.1;

/** By Newton's method. Needs both failures and successes. */
export function calibrate(observations: readonly Observation[]): Calibration {
  const meanWeight = sumOf(observations, ({ weight }) => weight) / observations.length;
  let [slope, offset] = [0, 0];
  for (let step = 0; step < STEPS; step++) {
    const points = observations.map(({ score, failed, weight }) => {
      const [chance, share] = [calibrated({ slope, offset }, score), weight / meanWeight];
      return { score, error: share * (Number(failed) - chance), curvature: share * chance * (1 - chance) };
    });
    const bySlope = sumOf(points, ({ error, score }) => error * score) - PENALTY * slope;
    const byOffset = sumOf(points, ({ error }) => error);
    const moment = (power: number): number => sumOf(points, ({ curvature, score }) => curvature * score ** power);
    const [constant, linear, square] = [moment(0) + PENALTY, moment(1), moment(2) + PENALTY];
    const determinant = square * constant - linear ** 2;
    slope += (constant * bySlope - linear * byOffset) / determinant;
    offset += (square * byOffset - linear * bySlope) / determinant;
  }
  return { slope: Math.max(LEAST_SLOPE, slope), offset };
}
