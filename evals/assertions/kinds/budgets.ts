import { z } from 'zod';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

export const latency = defineKind(
  ['latency', 'max_latency'],
  fields({ max_ms: z.number().positive() }),
  ({ max_ms }) => ({
    check: ({ latency_ms }) =>
      latency_ms <= max_ms ? PASSED : failed(`took ${Math.ceil(latency_ms)} ms, over ${max_ms}`),
  }),
);

export const tokens = defineKind(['tokens', 'max_tokens'], fields({ max: z.int().positive() }), ({ max }) => ({
  check({ tokens: used }) {
    if (used === undefined) throw new Error('the target did not report its tokens');
    return used <= max ? PASSED : failed(`used ${used} tokens, over ${max}`);
  },
}));
