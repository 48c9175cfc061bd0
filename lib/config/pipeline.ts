import { z } from 'zod';
import { choice, fraction, label, listOf, number } from '../domain/fields.ts';
import { STRATA } from '../domain/trace.ts';

export const serverConfig = z.strictObject({
  host: z
    .string()
    .min(1)
    .default('127.0.0.1')
    .describe('The address to listen on. Any but a loopback address needs `GOLDPAN_TOKENS`. `--host` replaces it.'),
  allowed_hosts: listOf(z.string().min(1).toLowerCase())
    .default([])
    .describe('Further names that `Host` and `Origin` may hold, such as that of a proxy in front.'),
});

export type ServerConfig = z.output<typeof serverConfig>;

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

const rule = z.strictObject({
  name: label.describe('Recorded on every trace that the rule decides.'),
  stratum: listOf(choice(STRATA)).optional().describe('Applies to these strata only.'),
  topic: listOf(label).optional().describe('Applies to these topics only, in any letter case.'),
  agent: listOf(label).optional().describe('Applies to these agents only, in any letter case.'),
  rate: fraction.describe('The share of matching traces to keep.'),
});

export const samplingConfig = z.strictObject({
  rules: z
    .array(rule)
    .refine((rules) => new Set(rules.map(({ name }) => name)).size === rules.length, 'each rule needs its own name')
    .default([])
    .describe('The first rule that fits a trace sets its rate.'),
  success_rate: fraction.default(0.05).describe('The rate of `success` and `unknown` traces that no rule fits.'),
  low_confidence_below: fraction.default(0.5).describe('A confidence under this is the stratum `low_confidence`.'),
});

export type SamplingConfig = z.output<typeof samplingConfig>;
export type SamplingRule = z.output<typeof rule>;

export const contaminationConfig = z.strictObject({
  corpus: listOf(z.string().min(1))
    .default([])
    .describe('Files and folders of prompts and documents, relative to the config file. `--corpus` replaces the list.'),
  model: z
    .string()
    .min(1)
    .default('Xenova/all-MiniLM-L6-v2')
    .describe(
      'The ONNX sentence-embedding model that finds reworded leaks and duplicates: a name on Hugging Face, downloaded on first use, or a folder. A folder that starts with `.` is relative to the config file.',
    ),
});

export const DEFAULT_RETENTION = { archive_days: 7, candidate_days: 90, result_days: 180 };

const days = number.pipe(z.number().positive().max(36_500));

// No default is filled in here: the store remembers a period, so that a command run without the file deletes nothing early.
export const retentionConfig = z.strictObject({
  archive_days: days.optional().meta({
    description: 'Days from arrival until raw data expires. The store remembers the last value set.',
    default: DEFAULT_RETENTION.archive_days,
  }),
  candidate_days: days.optional().meta({
    description:
      'Days from arrival until a candidate that no case uses expires. The store remembers the last value set.',
    default: DEFAULT_RETENTION.candidate_days,
  }),
  result_days: days.optional().meta({
    description:
      "Days until a run's trials and judgements expire. Its verdicts stay. The store remembers the last value set.",
    default: DEFAULT_RETENTION.result_days,
  }),
});

export type RetentionConfig = z.output<typeof retentionConfig>;
