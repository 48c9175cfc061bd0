import { z } from 'zod';
import { mappingConfig } from '../formats/spans/mapping.ts';
import { privacyConfig } from '../privacy/config.ts';
import { curationConfig, healthConfig, reviewConfig, runConfig, workbenchConfig } from './evals.ts';
import { judgeConfig } from './judge.ts';
import { patternsConfig } from './patterns.ts';
import {
  assemblerConfig,
  contaminationConfig,
  gatewayConfig,
  retentionConfig,
  samplingConfig,
  serverConfig,
  topicsConfig,
} from './pipeline.ts';
import { POLICY_KEYS, POLICY_PARTS, type Policy, type PolicyPart } from './policy.ts';

/** `goldpan.yaml`. The reference page and the JSON Schema are generated from the descriptions here. */
export const configSchema = z.strictObject({
  server: serverConfig.prefault({}),
  gateway: gatewayConfig.prefault({}),
  assembler: assemblerConfig.prefault({}),
  mapping: mappingConfig.prefault({}),
  sampling: samplingConfig.prefault({}),
  privacy: privacyConfig.prefault({}),
  contamination: contaminationConfig.prefault({}),
  topics: topicsConfig.prefault({}),
  patterns: patternsConfig.prefault({}),
  curation: curationConfig.prefault({}),
  review: reviewConfig.prefault({}),
  judge: judgeConfig.prefault({}),
  health: healthConfig.prefault({}),
  run: runConfig.prefault({}),
  workbench: workbenchConfig.prefault({}),
  retention: retentionConfig.prefault({}),
});

type Settings = z.output<typeof configSchema>;

export interface Config extends Settings {
  /** The parts of the policy that the file names. For the others, a store applies what it remembers. */
  readonly stated: Partial<Policy>;
  /** `--success-rate`. It holds for one command, and the store does not remember it. */
  readonly successRate?: number | undefined;
}

export function policyOf({ privacy, gateway, sampling, mapping }: Settings): Policy {
  return { privacy, drop: gateway.drop, sampling, mapping };
}

export const DEFAULT_POLICY: Policy = policyOf(configSchema.parse({}));

export function withPolicy(config: Config, { drop, ...sections }: Policy): Config {
  return { ...config, ...sections, gateway: { ...config.gateway, drop } };
}

/** Throws where the settings do not fit the schema. */
export function toConfig(given: unknown = {}): Config {
  const settings = configSchema.parse(given);
  const isStated = (part: PolicyPart): boolean =>
    POLICY_KEYS[part].split('.').reduce((inner, key) => Object(inner)[key], given) !== undefined;
  const policy = policyOf(settings);
  return { ...settings, stated: Object.fromEntries(POLICY_PARTS.filter(isStated).map((part) => [part, policy[part]])) };
}

/** Whether the user gave sampling rates. A replay removes candidates only then, and never under the defaults. */
export const statesRates = ({ stated, successRate }: Pick<Config, 'stated' | 'successRate'>): boolean =>
  stated.sampling !== undefined || successRate !== undefined;
