// A case file. Fields that Goldpan does not know are kept, so that labels go out and come back whole.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { DEFAULT_TIER, RETIREMENT_REASONS, SEVERITIES, SOURCES } from './case-choices.ts';
import { choice, flag, label, listOf, number, openObject } from './fields.ts';
import { canonicalJson, compareText, tryJson } from './json.ts';
import { MAX_MESSAGES } from './limits.ts';
import { messageSchema } from './trace.ts';

export * from './case-choices.ts';

const text = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string({ error: 'must be text' }),
);

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,127}$/u;
/** Safe as a file name and in a URL. */
export const safeName = label.pipe(z.string().regex(NAME, 'must be at most 128 letters, digits, "-", "_" and "."'));

export const severity = choice(SEVERITIES);
export const retirementReason = choice(RETIREMENT_REASONS, { superseded: 'policy_superseded' });

export const originShape = {
  source: label.optional().meta({ description: 'Where the case came from.', examples: [...SOURCES] }),
  reviewed_by: label.optional().describe('Who judged the expected behaviour.'),
  reviewed_at: label.optional().describe('When, as an ISO 8601 date or time.'),
  reason: text.optional().describe('For a later maintainer: what went wrong, whom it harmed, and the rule to follow.'),
  policy: label.optional().describe('The business policy that the expected behaviour follows.'),
  policy_version: label.optional().describe('The version of that policy.'),
  policy_change: flag.optional().describe('The expected behaviour changes policy, so its owner must sign off.'),
  signed_off_by: label.optional().describe("The policy's owner."),
  signed_off_at: label.optional(),
  signed_off_hash: label.optional().describe('Ties the sign-off to the expected behaviour that was approved.'),
  trace_id: label.optional(),
  trace_key: label.optional().describe('Lets erasure find this case.'),
  user_key: label.optional(),
  trace_time: label.optional().describe('When the trace happened. A rolling dataset goes by it.'),
  turn: number.optional().describe('The user turn, from 1, at which the trace was cut.'),
  agent: label.optional(),
  stratum: label.optional(),
  sampling_rule: label.optional(),
  inclusion_probability: number.optional(),
  filter_version: label.optional(),
  answer_fingerprint: text
    .optional()
    .describe("Hashes of the system's own answer, which may not become the expected one."),
  input_seal: label
    .optional()
    .describe("Ties messages with substituted values to the trace's own, so that the case covers it."),
  sound: flag.optional().describe('The agent was right in this turn, so the case may pass its recording.'),
  document: label.optional().describe('The document or spreadsheet that a generated or imported case came from.'),
  generated_by: label.optional().describe('The model that drafted the case.'),
};

const json = flag.optional().describe('`returns` is JSON text, and the agent gets its value.');
const NOT_JSON = { path: ['returns'], error: 'must be JSON text, since `json` is set' };
const isReadable = (entry: { json?: boolean | undefined; returns?: unknown }): boolean =>
  !entry.json || (typeof entry.returns === 'string' && tryJson(entry.returns) !== undefined);

const toolArguments = z.record(z.string(), z.unknown());
const priorCall = z.union([label, z.strictObject({ tool: label, arguments: toolArguments.optional() })], {
  error: 'must name a tool, or have `tool` and `arguments`',
});
const copiedFrom = z.strictObject({ trace_id: label.optional(), trace_key: label, user_key: label.optional() });

const mockCall = z
  .strictObject({
    arguments: toolArguments.optional().describe('Answers a call that has these arguments.'),
    may_differ: listOf(label).optional().describe('Those of the arguments that identify nothing, such as free text.'),
    after: priorCall.optional().describe('Answers only once this call was made, and then in place of other entries.'),
    stand_in: flag.optional().describe('Goldpan made this result up, since no trace has one.'),
    copied_from: copiedFrom.optional().describe('The other trace that gave this result. It is erased with that trace.'),
    returns: z.unknown().refine((value): boolean => value !== undefined, 'is missing'),
    json,
  })
  .refine(isReadable, NOT_JSON);

const toolMock = z
  .strictObject(
    {
      returns: z.unknown().optional().describe('One whole value, given on every call that `calls` does not answer.'),
      json,
      calls: z.array(mockCall).min(1).optional().describe('Answers by arguments or, without arguments, in order.'),
    },
    { error: 'must have `returns` or `calls`' },
  )
  .refine((mock) => mock.returns !== undefined || mock.calls !== undefined, 'must have `returns` or `calls`')
  .refine(isReadable, NOT_JSON);

const chunk = z.preprocess(
  (value) => (typeof value === 'string' ? { text: value } : value),
  openObject({ id: label.optional(), text: text.optional(), score: number.optional(), selected: flag.optional() }),
);

function isPattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

const words = text.refine((given) => given.trim() !== '', 'must not be blank');
const MAX_TURNS = 100;

const followUp = z.preprocess(
  (value) => (typeof value === 'string' ? { say: value } : value),
  z.strictObject({
    when: words
      .refine(isPattern, 'must be a JavaScript regular expression')
      .optional()
      .describe('A pattern, in any letter case, that the answer must match. Without it, any answer does.'),
    say: words.describe('What the user says then.'),
  }),
);

const simulatedUser = z.strictObject(
  {
    goal: words.describe('What the user wants.'),
    facts: z.unknown().optional().describe('What the user knows, and tells when asked: text, a list or a mapping.'),
    max_turns: z.int().min(1).max(MAX_TURNS).optional().describe('The most replies that it gives. The default is 10.'),
  },
  { error: 'must have a `goal`' },
);

export const inputShape = {
  messages: z
    .array(messageSchema, { error: 'must be a list of messages' })
    .min(1, 'must hold a message')
    .max(MAX_MESSAGES, `must be at most ${MAX_MESSAGES} messages`)
    .describe('The conversation so far, as OpenAI chat messages.'),
  follow_ups: listOf(followUp)
    .refine((list) => list.length <= MAX_TURNS, `must be at most ${MAX_TURNS}`)
    .optional()
    .describe("The user's replies to the agent. Each is used once."),
  user: simulatedUser.optional().describe('A model plays this user wherever no follow-up fits.'),
};

export const contextShape = {
  system_prompt: text.optional().describe('The system prompt at the time. A run may replace it.'),
  system_prompt_version: label.optional(),
  model_config: z.unknown().optional(),
  retrieved_chunks: listOf(chunk)
    .default(() => [])
    .describe('What retrieval gave. `selected: false` marks a chunk that the model was not shown.'),
  tools: listOf(z.unknown())
    .default(() => [])
    .describe("Tool definitions, in OpenAI's form."),
  tool_mocks: z.record(z.string(), toolMock, { error: 'must map tool names to mocks' }).default(() => ({})),
  allow_unmocked: z
    .union([flag, listOf(label)], { error: 'must be true, or list tools' })
    .optional()
    .describe('Tools, or true for all, whose calls may go without a mock. Any other such call is an error.'),
};

export const expectedShape = {
  answer: text.optional().describe('A correct answer, written by a person. For the reader and the judge.'),
  behavior: z.unknown().optional().describe('What the agent must do. For the reader and the judge.'),
  tool_calls: z.unknown().optional().describe('For the reader and the judge. Assertions enforce tool calls.'),
  must_mention: listOf(text).optional().describe('The answer must contain each of these.'),
  must_not: listOf(text).optional().describe('The answer must contain none of these.'),
};

const retirement = openObject({
  reason: retirementReason,
  note: text.optional(),
  by: label.optional(),
  at: label.optional(),
});

const assertionList = listOf(z.looseObject({ kind: label }, { error: 'must have a kind' }));

export const caseShape = {
  id: safeName.describe('Stable, and never used for another case.'),
  created: z.unknown().optional().describe('A date, or a link to the incident.'),
  failure_mode: label.optional().describe('The primary failure mode, from the taxonomy.'),
  severity: severity.optional(),
  tier: label.default(DEFAULT_TIER).describe('Which runs include the case, such as core or nightly.'),
  tags: listOf(label).default(() => []),
  dependencies: listOf(label)
    .default(() => [])
    .describe('Files, prompts, tools or indexes whose change should run this case.'),
  retired: retirement.optional().describe('Keeps the case out of runs and of later versions.'),
  origin: openObject(originShape).prefault({}),
  fictional: listOf(text)
    .default(() => [])
    .describe('Made-up values that look like personal data.'),
  input: openObject(inputShape),
  context: openObject(contextShape).prefault({}),
  expected: openObject(expectedShape).prefault({}),
  /** Only the kind is known here; `evals/assertions` has each kind's own schema. */
  assertions: assertionList.default(() => []),
  proposed_assertions: assertionList.optional().describe('They check nothing until a person accepts them.'),
};

export const caseSchema = openObject(caseShape);

export type Case = z.output<typeof caseSchema>;
export type CaseAssertion = Case['assertions'][number];
export type SimulatedUser = z.output<typeof simulatedUser>;
export type Chunk = z.output<typeof chunk>;
export type ToolMock = z.output<typeof toolMock>;
export type MockCall = z.output<typeof mockCall>;
export type PriorCall = z.output<typeof priorCall>;
export type CopiedFrom = z.output<typeof copiedFrom>;
export type Retirement = z.output<typeof retirement>;

/** Of the content alone: layout, comments, the order of keys and the file's name do not count. */
export function caseHash(content: Case): string {
  return hash('sha256', canonicalJson(content));
}

/** The hash of a folder or a frozen version. It is made from the cases' hashes, so it outlives an erased case. */
export function contentHash(members: readonly { readonly id: string; readonly hash: string }[]): string {
  const lines = members.map((member) => `${member.id} ${member.hash}\n`);
  return hash('sha256', lines.sort(compareText).join(''));
}
