// How well a judge's passes and failures agree with a person's.
import { type Interval, wilsonInterval } from './intervals.ts';

export interface ErrorRate extends Interval {
  readonly count: number;
  readonly of: number;
  /** Null where `of` is 0. The interval is then 0 to 1. */
  readonly rate: number | null;
}

export interface Agreement {
  readonly verdicts: number;
  readonly agreed: number;
  /** Of what people failed, what the judge passed. */
  readonly false_passes: ErrorRate;
  /** Of what people passed, what the judge failed. */
  readonly false_failures: ErrorRate;
  /** Cohen's kappa: 1 is full agreement, and 0 what chance gives. Null if both always gave one and the same verdict. */
  readonly kappa: number | null;
}

function errorRate(count: number, of: number): ErrorRate {
  return of === 0
    ? { count, of, rate: null, low: 0, high: 1 }
    : { count, of, rate: count / of, ...wilsonInterval(count, of) };
}

export function agreementOf(pairs: readonly { readonly judge: boolean; readonly person: boolean }[]): Agreement {
  const count = (judge: boolean, person: boolean): number =>
    pairs.filter((pair) => pair.judge === judge && pair.person === person).length;
  const [bothPass, bothFail] = [count(true, true), count(false, false)];
  const [falsePasses, falseFailures] = [count(true, false), count(false, true)];
  const spread =
    (bothPass + falsePasses) * (bothFail + falsePasses) + (bothPass + falseFailures) * (bothFail + falseFailures);
  return {
    verdicts: pairs.length,
    agreed: bothPass + bothFail,
    false_passes: errorRate(falsePasses, falsePasses + bothFail),
    false_failures: errorRate(falseFailures, falseFailures + bothPass),
    kappa: spread === 0 ? null : (2 * (bothPass * bothFail - falsePasses * falseFailures)) / spread,
  };
}
