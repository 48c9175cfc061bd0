export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

const MAX_STEPS = 200;
/** Of the squared error, as a share of what it is at the start. */
const TOLERANCE = 1e-8;

/**
 * Solves `(kernel + diag(penalties)) x = targets` by conjugate gradients, as if the rows and columns in `leftOut` were
 * not there. Their `x` is 0. The kernel must be symmetric and positive semi-definite, and the penalties above 0.
 */
export function solveRidge(
  kernel: readonly Float64Array[],
  targets: readonly number[],
  penalties: readonly number[],
  leftOut: readonly number[] = [],
): Float64Array {
  const absent = new Set(leftOut);
  let solution = new Float64Array(targets.length);
  let residual = Float64Array.from(targets, (target, i) => (absent.has(i) ? 0 : target));
  let direction = residual;
  let error = dot(residual, residual);
  const enough = error * TOLERANCE;
  for (let step = 0; step < MAX_STEPS && error > enough; step++) {
    const product = direction.map((value, i) =>
      absent.has(i) ? 0 : dot(kernel[i] as Float64Array, direction) + (penalties[i] as number) * value,
    );
    const length = error / dot(direction, product);
    solution = solution.map((value, i) => value + length * (direction[i] as number));
    residual = residual.map((value, i) => value - length * (product[i] as number));
    const remaining = dot(residual, residual);
    direction = residual.map((value, i) => value + (remaining / error) * (direction[i] as number));
    error = remaining;
  }
  return solution;
}
