import { z } from 'zod';
import { label, listOf } from '../domain/fields.ts';

const names = listOf(label).default([]);

export const gatewayConfig = z.strictObject({
  drop: names.describe(
    'Fields and span attributes that are removed on arrival, by any route. `*` stands for any text.',
  ),
  pending_megabytes: z
    .number()
    .positive()
    .default(128)
    .describe('Requests are answered 429 while this much waits to be stored.'),
});

export const assemblerConfig = z.strictObject({
  quiet_seconds: z.number().positive().default(2).describe('A trace with its root span closes after this much quiet.'),
  timeout_seconds: z.number().positive().default(30).describe('Any trace closes this long after its first span came.'),
  max_open_traces: z.int().positive().default(100_000).describe('Past this, the oldest traces close early.'),
});

export type GatewayConfig = z.output<typeof gatewayConfig>;
export type AssemblerConfig = z.output<typeof assemblerConfig>;
