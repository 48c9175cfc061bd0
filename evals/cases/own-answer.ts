// Finds expected answers that were copied from the agent's own answer. Such a case tests only whether the agent agrees
// with itself. A case file holds hashes of the agent's sentences, and never the sentences.
import { hash } from 'node:crypto';
import type { Case } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { normalised } from '../../lib/domain/coverage.ts';
import type { Embedder } from '../../lib/inference/embedder.ts';
import { type Probe, probeOf } from '../../lib/similarity/probe.ts';
import { isRearranged, isRewording } from '../../lib/similarity/rewording.ts';
import type { Finding, Path } from './findings.ts';
import { leavesOf } from './findings.ts';
import { namesIn, TOKEN } from './substitutes/record-numbers.ts';
import { namesInCase } from './substitutes/substitutes.ts';

const HASH_LENGTH = 6;
const SENTENCE_END = /(?<=[.!?:])\s+|\n|(?<=[。！？])/;

/** Shorter texts are not copies: a case may well require a greeting or an order number word for word. */
const LEAST_WORDS = { sentence: 3, phrase: 8 };

/** A case may forbid exactly what the agent said. */
const MAY_QUOTE_THE_AGENT = /^expected\.must_not\b/;
const REQUIRING_KIND = /^contains(?:[_-](?:all|any))?$/i;

const shortHashOf = (words: string): string => hash('sha256', words, 'base64url').slice(0, HASH_LENGTH);
const wordCount = (words: string): number => words.split(' ').length;

function sentencesOf(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .map(normalised)
    .filter((sentence) => wordCount(sentence) >= LEAST_WORDS.sentence);
}

/** Puts one mark in the place of each record number that is picked. */
function masked(text: string, isPicked: (name: string) => boolean): string {
  return text.replace(TOKEN, (token) => (namesIn(token).some(isPicked) ? 'RECORD_REDACTED' : token));
}

/**
 * A reviewer may paste the answer from the trace, with its real record numbers. Their hashes must stay out of git, so
 * each sentence with one of the `substitutes` is also hashed without it.
 */
export function answerFingerprint(answers: readonly string[], substitutes: ReadonlySet<string> = new Set()): string {
  const forms = answers.flatMap((answer) => [answer, masked(answer, (name) => substitutes.has(name))]);
  const units = forms.filter((answer) => answer.trim()).flatMap((one) => [normalised(one), ...sentencesOf(one)]);
  return [...new Set(units.map(shortHashOf))].join(' ');
}

/** One corrected sentence makes the answer the reviewer's own; cutting sentences or changing the case does not. */
function isCopy(text: string, hashes: ReadonlySet<string>): boolean {
  const sentences = sentencesOf(text);
  const isTheSystems = (words: string): boolean => hashes.has(shortHashOf(words));
  return isTheSystems(normalised(text)) || (sentences.length > 0 && sentences.every(isTheSystems));
}

function expectedTexts({ expected, assertions }: Case): [Path, string][] {
  const required = assertions.flatMap((assertion, i) =>
    REQUIRING_KIND.test(assertion.kind) ? leavesOf(assertion, ['assertions', i]) : [],
  );
  return [...leavesOf(expected, ['expected']), ...required].filter(([path, text]) => {
    if (MAY_QUOTE_THE_AGENT.test(path.join('.'))) return false;
    const isPhrase = path[0] === 'assertions' || path[1] === 'must_mention' || path[1] === 'tool_calls';
    return !isPhrase || wordCount(normalised(text)) >= LEAST_WORDS.phrase;
  });
}

const knownNames = new WeakMap<Case, ReadonlySet<string>>();

/** The text as it is, and without the record numbers that the case does not know. */
function formsIn(content: Case, text: string): string[] {
  if (namesIn(text).length === 0) return [text];
  const known = knownNames.get(content) ?? namesInCase(content.input, content.context);
  knownNames.set(content, known);
  return [text, masked(text, (name) => !known.has(name))];
}

/** The text of the system's answers to the case's last turn. `recorded` holds all in its trace, where a store has that. */
function answersTo(content: Case, recorded: readonly string[]): string[] {
  const {
    input: { messages },
    origin,
  } = content;
  const afterLastTurn = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
  const hashes = origin.answer_fingerprint?.split(/\s+/);
  const isOfTurn = (answer: string): boolean =>
    formsIn(content, answer).some((form) => hashes?.includes(shortHashOf(normalised(form))));
  return [
    ...recorded.filter((answer) => !origin.answer_fingerprint || isOfTurn(answer)),
    ...afterLastTurn.filter(({ role }) => role === 'assistant').map(textOf),
  ];
}

/** Each expected text with each answer that it must not reword. */
function pairsOf(content: Case, recorded: readonly string[]): [Path, Probe, Probe][] {
  // In these cases the agent's content was right, so a correct expected answer will resemble it.
  if (content.origin.stratum === 'success' || content.failure_mode === 'format_violation') return [];
  const answers = answersTo(content, recorded).map(probeOf);
  return expectedTexts(content).flatMap(([path, text]) => {
    const expected = probeOf(text);
    const isLong = expected.words.length >= LEAST_WORDS.phrase;
    return answers.flatMap((answer): [Path, Probe, Probe][] => (isLong ? [[path, expected, answer]] : []));
  });
}

function ownAnswerAt(paths: readonly Path[], what: string): Finding[] {
  const cause = `is the system's own answer${what}; write what a correct answer must do`;
  return [...new Map(paths.map((path) => [path.join('.'), path])).values()].map((path) => ({
    level: 'incomplete',
    path,
    cause,
  }));
}

export function ownAnswerFindings(content: Case, recorded: readonly string[] = []): Finding[] {
  const fingerprint = `${content.origin.answer_fingerprint ?? ''} ${answerFingerprint(answersTo(content, recorded))}`;
  const hashes = new Set(fingerprint.split(/\s+/));
  const copied = expectedTexts(content).filter(([, text]) =>
    formsIn(content, text).some((form) => isCopy(form, hashes)),
  );
  if (copied.length > 0)
    return ownAnswerAt(
      copied.map(([path]) => path),
      '',
    );
  const rearranged = pairsOf(content, recorded).filter(([, expected, answer]) => isRearranged(expected, answer));
  return ownAnswerAt(
    rearranged.map(([path]) => path),
    ', reworded',
  );
}

/** Uses the embedding model to find an expected answer that paraphrases the agent's. */
export async function rewordedAnswerFindings(
  content: Case,
  recorded: readonly string[],
  embedder: Embedder,
): Promise<Finding[]> {
  const paths: Path[] = [];
  for (const [path, expected, answer] of pairsOf(content, recorded)) {
    if (await isRewording(expected, answer, embedder)) paths.push(path);
  }
  return ownAnswerAt(paths, ', reworded');
}
