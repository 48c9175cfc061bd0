import { hash } from 'node:crypto';
import { type SamplingConfig, type SamplingRule, successRule } from '../../lib/config/pipeline.ts';
import { type SignalFacts, type TraceHeader, textOf } from '../../lib/domain/conversation.ts';
import type { Decision } from '../../lib/domain/flow.ts';
import { type Message, STRATA, type Stratum } from '../../lib/domain/trace.ts';
import type { SessionParts } from './sessions.ts';

export type Verdict = Pick<Decision, 'stratum' | 'sampling_rule' | 'inclusion_probability'> & { sampled: boolean };

/** What the rules know of a trace besides its header. */
export interface Evidence extends SignalFacts {
  /** Called only for a rule that looks for text, since it may have to read the trace again. */
  messages(): readonly Message[];
  /** The stored stratum of a trace whose earlier parts have expired. It holds unless the trace now has a worse one. */
  readonly earlier?: Stratum | undefined;
  readonly session?: SessionParts;
}

export type SamplingRules = (trace: TraceHeader, evidence: Evidence) => Verdict;

const KEEP_SIGNALS: SamplingRule = { name: 'keep-signals', rate: 1 };

function sessionRule(session: SessionParts | undefined): SamplingRule | undefined {
  if (session?.feedback.length) return { name: 'session-feedback', rate: 1 };
  return session?.leadsToComplaint ? { name: 'session-complaint', rate: 1 } : undefined;
}

const ROLE_SYNONYMS = new Map([
  ['developer', 'system'],
  ['function', 'tool'],
]);

function ownStratum(trace: TraceHeader, risk: number, config: SamplingConfig): Stratum {
  if (trace.error || trace.outcome === 'error') return 'error';
  if (trace.feedback?.some(({ rating }) => rating === 'negative')) return 'negative_feedback';
  if (trace.outcome === 'escalated' || trace.outcome === 'failure') return trace.outcome;
  if (trace.confidence !== undefined && trace.confidence < config.low_confidence_below) return 'low_confidence';
  if (trace.outcome === 'success') return 'success';
  return risk >= config.suspect_risk ? 'suspect' : 'unknown';
}

function stratumOf(trace: TraceHeader, { risk, earlier }: Evidence, config: SamplingConfig): Stratum {
  const own = ownStratum(trace, risk, config);
  // `suspect` is a guess, which gives way to an outcome that comes later.
  return earlier && earlier !== 'suspect' && STRATA.indexOf(earlier) < STRATA.indexOf(own) ? earlier : own;
}

function allows(names: readonly string[] | undefined, value = ''): boolean {
  return names?.some((name) => name.toLowerCase() === value.toLowerCase()) ?? true;
}

function hasText({ text: wanted, role: roles }: SamplingRule, evidence: Evidence): boolean {
  if (!wanted) return true;
  const phrases = wanted.map((phrase) => phrase.toLowerCase());
  return evidence.messages().some((message) => {
    const role = ROLE_SYNONYMS.get(message.role) ?? message.role;
    if (roles ? !allows(roles, role) : role === 'system') return false;
    const text = textOf(message).toLowerCase();
    return phrases.some((phrase) => text.includes(phrase));
  });
}

function matches(rule: SamplingRule, stratum: Stratum, trace: TraceHeader, evidence: Evidence): boolean {
  return (
    allows(rule.stratum, stratum) &&
    allows(rule.topic, trace.topic) &&
    allows(rule.agent, trace.agent) &&
    (rule.signal?.some((name) => evidence.signals.includes(name)) ?? true) &&
    evidence.risk >= (rule.min_risk ?? 0) &&
    hasText(rule, evidence)
  );
}

/**
 * The id alone gives a trace its place in [0, 1), and it is kept when that lies under the rate. So a higher rate keeps
 * a superset, and every store keeps the same traces whatever its keys.
 */
function isDrawn(traceId: string, rate: number): boolean {
  return Number.parseInt(hash('sha256', `sample:${traceId}`).slice(0, 12), 16) / 2 ** 48 < rate;
}

/** Signals, unlike outcomes, can go away when more of a trace comes. */
export function restsOnSignals({ stratum, sampling_rule }: Verdict, { rules }: SamplingConfig): boolean {
  const rule = rules.find(({ name }) => name === sampling_rule);
  return stratum === 'suspect' || (rule?.signal ?? rule?.min_risk) !== undefined;
}

export function createSamplingRules(config: SamplingConfig): SamplingRules {
  const rules = [...config.rules, successRule(config.success_rate)];
  return (trace, evidence) => {
    const stratum = stratumOf(trace, evidence, config);
    const ruleFor = (name: Stratum) => rules.find((rule) => matches(rule, name, trace, evidence));
    const own = ruleFor(stratum) ?? KEEP_SIGNALS;
    // A rule that would thin out negative feedback, such as one for a test agent, thins out its conversations too.
    const builtIn = sessionRule(evidence.session);
    const ofSession = builtIn && (ruleFor('negative_feedback') ?? builtIn);
    const { name, rate } = ofSession && ofSession.rate > own.rate ? ofSession : own;
    return { stratum, sampling_rule: name, inclusion_probability: rate, sampled: isDrawn(trace.trace_id, rate) };
  };
}
