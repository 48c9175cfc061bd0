import { hash } from 'node:crypto';
import type { SamplingConfig, SamplingRule } from '../../lib/config/pipeline.ts';
import type { Policy } from '../../lib/config/policy.ts';
import type { TraceHeader } from '../../lib/domain/conversation.ts';
import type { Decision } from '../../lib/domain/flow.ts';
import { STRATA, type Stratum } from '../../lib/domain/trace.ts';

type Verdict = Pick<Decision, 'stratum' | 'sampling_rule' | 'inclusion_probability'> & { sampled: boolean };

/** `earlier` is a stratum that rests on parts which can no longer be read. It holds unless the trace now has a worse one. */
export type SamplingRules = (trace: TraceHeader, earlier?: Stratum) => Verdict;

const KEEP_SIGNALS: SamplingRule = { name: 'keep-signals', rate: 1 };

function successRule(rate: number): SamplingRule {
  return { name: 'success-rate', stratum: ['success', 'unknown'], rate };
}

/** `--success-rate` outranks the rules of the file. */
export function withSuccessRate(config: SamplingConfig, rate: number | undefined): SamplingConfig {
  if (rate === undefined) return config;
  return { ...config, success_rate: rate, rules: config.rules.length > 0 ? [successRule(rate), ...config.rules] : [] };
}

function stratumOf(trace: TraceHeader, lowConfidenceBelow: number): Stratum {
  if (trace.error || trace.outcome === 'error') return 'error';
  if (trace.feedback?.some(({ rating }) => rating === 'negative')) return 'negative_feedback';
  if (trace.outcome === 'escalated' || trace.outcome === 'failure') return trace.outcome;
  if (trace.confidence !== undefined && trace.confidence < lowConfidenceBelow) return 'low_confidence';
  return trace.outcome ?? 'unknown';
}

function allows(names: readonly string[] | undefined, value = ''): boolean {
  return names?.some((name) => name.toLowerCase() === value.toLowerCase()) ?? true;
}

/**
 * The id alone gives a trace its place in [0, 1), and it is kept when that lies under the rate. So a higher rate keeps
 * a superset, and every store keeps the same traces whatever its keys.
 */
function isDrawn(traceId: string, rate: number): boolean {
  return Number.parseInt(hash('sha256', `sample:${traceId}`).slice(0, 12), 16) / 2 ** 48 < rate;
}

export function createSamplingRules(config: SamplingConfig): SamplingRules {
  const rules = [...config.rules, successRule(config.success_rate)];
  return (trace, earlier) => {
    const own = stratumOf(trace, config.low_confidence_below);
    const stratum = earlier && STRATA.indexOf(earlier) < STRATA.indexOf(own) ? earlier : own;
    const { name, rate } =
      rules.find(
        (rule) => allows(rule.stratum, stratum) && allows(rule.topic, trace.topic) && allows(rule.agent, trace.agent),
      ) ?? KEEP_SIGNALS;
    return { stratum, sampling_rule: name, inclusion_probability: rate, sampled: isDrawn(trace.trace_id, rate) };
  };
}

/** Everything that can make the same archive give other rows. Each change of it takes the next configuration number. */
export function revisionSettings(
  { sampling, mapping }: Policy,
  successRate: number | undefined,
  filter: string,
): object {
  return { sampling: withSuccessRate(sampling, successRate), mapping, filter };
}
