// Numbers in text, and whether one can be worked out from others.

export interface Figure {
  readonly written: string;
  /** `1.299` is two numbers, depending on the language. */
  readonly values: readonly number[];
  /** The place of its last digit that counts: 0.1 for `4.8`, and 100 for `1,200`. */
  readonly precision: number;
  readonly index: number;
}

const NUMBER = /\d+(?:[.,]\d+|[ \u00a0\u202f]\d{3}\b)*/g;

function figureOf(written: string, index: number): Figure {
  const digits = written.replace(/\s/g, '');
  const [, whole = digits, fraction = ''] = /^(.*)[.,](\d+)$/.exec(digits) ?? [];
  const integer = whole.replace(/\D/g, '');
  const decimal = Number(`${integer}.${fraction}`);
  const isGrouped = fraction.length === 3 && integer !== '0';
  const zeros = fraction === '' || isGrouped ? (/0{2,}$/.exec(integer + fraction)?.[0].length ?? 0) : -fraction.length;
  return {
    written,
    values: isGrouped ? [Number(integer + fraction), decimal] : [decimal],
    precision: 10 ** zeros,
    index,
  };
}

const MAX_DIGITS = 24;

export function figuresIn(text: string): Figure[] {
  return [...text.matchAll(NUMBER)].map(({ 0: written, index }) => figureOf(written.slice(0, MAX_DIGITS), index));
}

/** The numbers of each list such as `[70, 80]`. */
export function listsIn(text: string): number[][] {
  return [...text.matchAll(/\[([\d., ]+)\]/g)].map(([, list = '']) => list.split(',').map(Number));
}

/** Every number in a text. In data, `1,2` may also be two of them. */
export function numbersIn(text: string): number[] {
  const pieces = text.match(/\d+(?:\.\d+)?/g) ?? [];
  return [...figuresIn(text).flatMap(({ values }) => values), ...pieces.map(Number)];
}

/** Cents, percentages, thousands and millions, and the usual units of time, length, weight and storage. */
const FACTORS = [1, 100, 1e3, 1e6, 1e9, 12, 24, 60, 3600, 1024, 1024 ** 2, 1024 ** 3, 1.609344, 2.20462];

export function isDerived({ values, precision }: Figure, known: readonly number[], sums: readonly number[]): boolean {
  const [value = 0] = values;
  // A round figure may be rounded, but not by much.
  const tolerance = Math.min(precision / 2, value * 0.05) + 1e-9;
  const fits = (candidate: number): boolean => Math.abs(Math.abs(candidate) - value) <= tolerance;
  if (sums.some(fits) || known.some((a) => values.includes(a) || fits(a * 1.8 + 32) || fits((a - 32) / 1.8)))
    return true;
  if (known.some((a) => FACTORS.some((factor) => fits(a * factor) || fits(a / factor)))) return true;
  return known.some((a, i) =>
    known.some((b, j) => {
      if (i === j) return false;
      const asPercent = fits((100 * a) / b) || fits((100 * (a - b)) / b) || fits((100 * a) / (a + b));
      const byPercent = fits((a * b) / 100) || fits(a * (1 + b / 100)) || fits(a * (1 - b / 100));
      return fits(a + b) || fits(a - b) || fits(a * b) || fits(a / b) || fits(a * (1 + b)) || asPercent || byPercent;
    }),
  );
}
