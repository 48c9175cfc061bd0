/** In order of precedence: a trace takes the first that fits. */
export const STRATA = [
  'error',
  'negative_feedback',
  'escalated',
  'failure',
  'low_confidence',
  'success',
  'unknown',
] as const;
export type Stratum = (typeof STRATA)[number];
