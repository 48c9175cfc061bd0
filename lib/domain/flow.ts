// What passes between the stages. Field names are those of the topics and tables.

import type { ConversationFacts, Outline, SignalFacts } from './conversation.ts';
import type { TraceSpans } from './span.ts';
import type { Feedback, Stratum, TraceOutcome, TraceRecord } from './trace.ts';

/** One record of a trace, as it came. `payload` is the JSON that it was read from, and what the archive keeps. */
export type RecordPart =
  | {
      readonly kind: 'trace';
      readonly trace_id: string;
      readonly outline: Outline;
      readonly payload: Uint8Array;
      /** Set where the payload has just been read. */
      readonly parsed?: TraceRecord;
    }
  | {
      readonly kind: 'feedback' | 'session_feedback';
      /** For feedback on a session, the session id. */
      readonly trace_id: string;
      readonly feedback: Feedback;
      readonly payload: Uint8Array;
    };

/** Some spans of one trace, as they came. `payload` is their encoding, and what the archive keeps. */
export interface SpansPart extends TraceSpans {
  readonly user_id: string | undefined;
  /** Among them is a root span or a failed one. */
  readonly ready: boolean;
  readonly onlyScores: boolean;
  /** The ids of the chunks of text in the payload. */
  readonly chunks: readonly string[];
  readonly payload: Uint8Array;
}

/** What a reader makes of its input. It stays on the reader's thread, which passes on one of the two forms below. */
export type Part = RecordPart | SpansPart;

/** `scores` are encoded as spans are, but hold only feedback. */
export type PartKind = 'trace' | 'feedback' | 'session_feedback' | 'spans' | 'scores';

export const holdsSpans = ({ kind }: { readonly kind: string }): boolean => kind === 'spans' || kind === 'scores';

/** A part on its way to Kafka. */
export interface PlainPart {
  readonly kind: PartKind;
  readonly trace_id: string;
  /** Of the payload. */
  readonly size: number;
  readonly payload: Uint8Array;
}

/** A part as it comes from Kafka. Nothing is known of its payload. */
export interface UnreadPart {
  readonly kind: 'unread';
  readonly holds: 'record' | 'spans';
  readonly payload: Uint8Array;
}

/** A part on its way to the archive: hashed, compressed and encrypted. */
export interface SealedPart extends Omit<PlainPart, 'payload'> {
  readonly trace_key: string;
  readonly user_key: string;
  readonly content_hash: string;
  readonly sealed: Uint8Array;
  /** An `Outline` as JSON, or empty. It lets the sampler decide on a trace of one part without reading it again. */
  readonly outline: string;
  /** As in `SpansPart`, with the ids of the chunks joined by commas. */
  readonly ready: boolean;
  readonly chunks: string;
}

/** Asks the sampler to decide again on whatever the archive holds under a trace key. */
export interface Revisit {
  readonly kind: 'revisit';
  readonly trace_key: string;
  /** Set by `goldpan replay`, which alone may take a candidate out. */
  readonly replay?: boolean;
}

export type SamplerInput = SealedPart | Revisit;

/** Of two rows under one trace key, the higher wins, compared in this order. */
export interface Revision {
  readonly configuration: number;
  readonly parts: number;
  /** 16 hex digits. */
  readonly content_hash: string;
}

/** The sampler's decision on a merged trace. It holds no text from the trace. */
export interface Decision {
  readonly trace_key: string;
  /** A keyed hash of the user id, or empty. */
  readonly user_key: string;
  /** A keyed hash of the session id with its agent and user, or empty. */
  readonly session_key: string;
  readonly revision: Revision;
  /** How many of the revision's parts belong to the trace's conversation: its feedback, and a complaint in it. */
  readonly session_parts: number;
  /** When the trace's first part reached the archive, in epoch microseconds. */
  readonly arrived_at: number;
  readonly stratum: Stratum;
  readonly sampling_rule: string;
  readonly inclusion_probability: number;
}

/** What is kept of every trace, sampled or not. */
export interface Facts extends ConversationFacts, SignalFacts {
  readonly trace_id: string;
  /** ISO 8601; the time of arrival for a trace that has none. */
  readonly timestamp: string;
  readonly agent: string;
  readonly topic: string;
  readonly model: string;
  readonly prompt_version: string;
  readonly outcome: TraceOutcome;
  readonly confidence: number | null;
}

/** Raw data, on its way from the sampler to the privacy filter. */
export interface SampledTrace {
  readonly decision: Decision;
  readonly facts: Facts;
  /** Lets the filter recognise the user inside the facts of a trace that was sampled out. */
  readonly user_id: string;
  /** The trace record as JSON. Null for a trace that was sampled out. */
  readonly trace: Uint8Array | null;
  /** Set where the trace holds text of its stored candidate, from which the filter has already taken these. */
  readonly earlier: Pick<Candidate, 'hits' | 'identity_keys'> | null;
}

/** How often the filter replaced a value of one category in one field. */
export interface PrivacyHit {
  readonly field: string;
  readonly category: string;
  readonly count: number;
}

export interface ContaminationCheck {
  readonly corpus_version: string;
  readonly sources: readonly string[];
}

export interface Candidate {
  /** The filtered trace record as JSON. */
  readonly trace: Uint8Array;
  /** All of the trace that the later stages read. See `contentOf` in coverage.ts. */
  readonly user_turns: readonly string[];
  readonly input_keys: readonly number[];
  readonly hits: readonly PrivacyHit[];
  /** Values scanned, by field: the denominator of the hit rates. */
  readonly scanned: Readonly<Record<string, number>>;
  /** Keyed hashes of the user ids and e-mail addresses that stood anywhere in the trace, for erasure. */
  readonly identity_keys: readonly string[];
}

declare const filtered: unique symbol;

/** All that dedup, the contamination checker and the sink accept. Only `lib/privacy` can make one. */
export interface FilteredTrace {
  readonly [filtered]: true;
  readonly decision: Decision;
  readonly facts: Facts;
  readonly filter_version: string;
  /** Null for a trace that was sampled out. */
  readonly candidate: Candidate | null;
  /** Set by dedup. Empty for a trace in which the user said nothing. */
  readonly cluster_id: string;
  /** Set by the contamination checker. Null when there was no corpus, which leaves earlier marks as they are. */
  readonly contamination: ContaminationCheck | null;
}

export interface StoredTrace extends Facts, Revision, Omit<Decision, 'revision'> {
  readonly filter_version: string;
  readonly cluster_id: string;
  readonly privacy_hits: readonly PrivacyHit[];
  readonly privacy_scanned: Readonly<Record<string, number>>;
  readonly identity_keys: readonly string[];
  /** JSON, or empty for a trace that was sampled out. */
  readonly trace: string;
}

/** Whatever passes between two stages. */
export type FlowValue = SamplerInput | SampledTrace | FilteredTrace;

export const traceKeyOf = (value: FlowValue): string => ('decision' in value ? value.decision : value).trace_key;
