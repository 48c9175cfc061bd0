// A team's own attributes, scores and tool names, as the signals that the sampler knows.

import { z } from 'zod';
import type { Outline, TraceHeader } from '../../domain/conversation.ts';
import { choice, label, listOf, number } from '../../domain/fields.ts';
import { isObject, type JsonObject } from '../../domain/json.ts';
import { type Feedback, OUTCOMES, traceShape } from '../../domain/trace.ts';
import { asLabel, asNumber, asText, withoutUndefined } from './values.ts';

const names = listOf(label).default([]);

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform((value) => String(value).toLowerCase());

const rule = z
  .strictObject({
    attribute: label.optional().describe('Matches a trace with this span attribute, or this field in its metadata.'),
    score: label.optional().describe('Matches a score of this name, in any letter case.'),
    tool: label.optional().describe('Matches a trace that called this tool.'),
    is: listOf(scalar).optional().describe('Matches only these values or labels, in any letter case.'),
    below: number.optional().describe('Matches only a number under this.'),
    above: number.optional().describe('Matches only a number over this.'),
    outcome: choice(OUTCOMES).optional().describe('Sets this outcome, unless the trace has a worse one.'),
    topic: label.optional().describe('Sets this topic, unless the trace already has one.'),
    feedback: choice(['negative', 'neutral', 'positive']).optional().describe('Counts as feedback with this rating.'),
  })
  .refine((r) => [r.attribute, r.score, r.tool].filter(Boolean).length === 1, 'needs one of attribute, score and tool')
  .refine((r) => r.outcome ?? r.topic ?? r.feedback, 'needs an outcome, a topic or feedback to give')
  .refine((r) => !r.tool || (r.is ?? r.below ?? r.above) === undefined, 'a tool has no value to compare');

export const mappingConfig = z.strictObject({
  outcome: names.describe('Attributes or scores whose value is an outcome, such as `failure`.'),
  confidence: names.describe('Attributes or scores that hold a confidence from 0 to 1.'),
  topic: names.describe('Attributes or scores that hold the topic.'),
  rules: z
    .array(rule)
    .default([])
    .describe('Rules that turn other signals into an outcome, a topic or feedback. All matching rules apply.'),
});

export type MappingConfig = z.output<typeof mappingConfig>;
type MappingRule = z.output<typeof rule>;

export interface Mapping {
  /** The attributes that it reads, which assembly must keep in the metadata. */
  readonly attributes: ReadonlySet<string>;
  apply(outline: Outline): Outline;
}

const THUMBS = /^(?:user[\s_-]?(?:feedback|score)|thumbs?(?:[\s_-]?up)?(?:[\s_-]?down)?|feedback)$/i;
const NEGATIVE = /^(?:negative|thumbs?[\s_-]?down|down|dislike|bad|fail(?:ed)?|incorrect|👎)$/iu;
const POSITIVE = /^(?:positive|thumbs?[\s_-]?up|up|like|good|pass(?:ed)?|correct|👍)$/iu;

/** Only what can mean nothing else: a toxicity of 0 is good news, and a 1 may be one star or a thumb up. */
function plainRating({ name, value, label }: Feedback): Feedback['rating'] {
  const word = asLabel(label ?? value) ?? '';
  if (NEGATIVE.test(word)) return 'negative';
  if (POSITIVE.test(word)) return 'positive';
  const isDown = value === false || (asNumber(value) ?? 1) <= 0;
  return isDown && THUMBS.test(asLabel(name) ?? '') ? 'negative' : undefined;
}

/** `String` throws on an object with a field named `toString`. */
function spelt(value: unknown): string {
  return Array.isArray(value) ? value.map(spelt).join() : (asText(value) ?? '');
}

function fits({ is, below, above }: MappingRule, values: readonly unknown[]): boolean {
  return values.some((value) => {
    if (value === undefined || value === null) return false;
    const number = typeof value === 'boolean' ? Number(value) : (asNumber(value) ?? Number.NaN);
    if ((below !== undefined && !(number < below)) || (above !== undefined && !(number > above))) return false;
    if (is)
      return (
        is.includes(spelt(value).toLowerCase()) || (typeof value === 'number' && is.includes(BOOLEANS[value] ?? ''))
      );
    return below !== undefined || above !== undefined || !/^(?:false|0|)$/i.test(spelt(value));
  });
}

/** Tools export a yes-or-no score as 1 or 0. */
const BOOLEANS = ['false', 'true'];

function fieldAt(metadata: JsonObject | undefined, path: string): unknown {
  if (metadata && Object.hasOwn(metadata, path)) return metadata[path];
  return path
    .split('.')
    .reduce<unknown>(
      (inner, name) => (isObject(inner) && Object.hasOwn(inner, name) ? inner[name] : undefined),
      metadata,
    );
}

const isNamed = (score: Feedback, name: string | undefined): boolean =>
  name !== undefined && asLabel(score.name)?.toLowerCase() === name.toLowerCase();

/** The attributes that a mapping reads, which assembly must keep in the metadata. */
export function attributesOf({ outcome, confidence, topic, rules }: MappingConfig): string[] {
  return [...outcome, ...confidence, ...topic, ...rules.flatMap((rule) => rule.attribute ?? [])];
}

export function createMapping(config: MappingConfig): Mapping {
  const { rules } = config;
  const sources = [...config.outcome, ...config.confidence, ...config.topic];

  function rated(score: Feedback): Feedback {
    if (score.rating) return score;
    const own = rules.filter((rule) => isNamed(score, rule.score));
    const rule = own.find((rule) => rule.feedback && fits(rule, [score.value, score.label]));
    const rating = own.length > 0 ? rule?.feedback : plainRating(score);
    return rating ? { ...score, rating } : score;
  }

  function mapped(trace: TraceHeader, tools: readonly string[]): TraceHeader {
    const scores = (name: string | undefined): unknown[] =>
      (trace.feedback ?? []).flatMap((score) => (isNamed(score, name) ? [score.label, score.value] : []));
    const valuesOf = (names: readonly string[]): unknown[] =>
      names.flatMap((name) => [fieldAt(trace.metadata, name), ...scores(name)]);
    const fitting = rules.filter((rule) => {
      if (rule.tool) return tools.includes(rule.tool);
      return fits(rule, rule.attribute ? [fieldAt(trace.metadata, rule.attribute)].flat() : scores(rule.score));
    });

    const named = valuesOf(config.outcome).map((value) => traceShape.outcome.safeParse(value).data);
    const outcomes = [trace.outcome, ...named, ...fitting.map((rule) => rule.outcome)];
    const confidences = [trace.confidence, ...valuesOf(config.confidence)].flatMap(
      (value) => traceShape.confidence.safeParse(value).data ?? [],
    );
    const topics = [trace.topic, ...valuesOf(config.topic), ...fitting.map((rule) => rule.topic)];
    const implied = fitting
      .flatMap(({ feedback, score, attribute, tool }) =>
        feedback && !score ? [{ rating: feedback, name: attribute ?? tool }] : [],
      )
      // A stored trace has been through the mapping before.
      .filter(({ rating, name }) => !trace.feedback?.some((given) => given.rating === rating && given.name === name));
    return withoutUndefined({
      ...trace,
      outcome: OUTCOMES.find((outcome) => outcomes.includes(outcome)),
      confidence: confidences.sort((a, b) => a - b)[0],
      topic: topics.map((topic) => traceShape.topic.safeParse(topic).data).find(Boolean),
      feedback: implied.length > 0 ? [...(trace.feedback ?? []), ...implied] : trace.feedback,
    });
  }

  return {
    attributes: new Set(attributesOf(config)),
    apply({ header: given, conversation, ...rest }) {
      const trace = given.feedback ? { ...given, feedback: given.feedback.map(rated) } : given;
      return {
        ...rest,
        header: sources.length + rules.length > 0 ? mapped(trace, conversation.tools) : trace,
        conversation,
      };
    },
  };
}
