// An expected answer that the system wrote measures only whether the system agrees with itself. A case file holds
// the hashes of the system's sentences and not the sentences, so there is nothing in it to copy.
import { hash } from 'node:crypto';
import type { Case } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { normalised } from '../../lib/domain/coverage.ts';
import type { Embedder } from '../../lib/inference/embedder.ts';
import { type Probe, probeOf } from '../../lib/similarity/probe.ts';
import { isRearranged, isRewording } from '../../lib/similarity/rewording.ts';
import type { Finding, Path } from './finding.ts';
import { leavesOf } from './leaves.ts';

const MARK_LENGTH = 6;
const SENTENCE_END = /(?<=[.!?:])\s+|\n|(?<=[。！？])/;

/** Both a greeting and a short fact, such as an order number, may be required word for word. */
const LEAST_WORDS = { sentence: 3, phrase: 8 };

/** What the agent must not say may well be what it said. */
const MAY_QUOTE = /^expected\.must_not\b/;
const REQUIRING_KIND = /^contains(?:[_-](?:all|any))?$/i;

const markOf = (words: string): string => hash('sha256', words, 'base64url').slice(0, MARK_LENGTH);
const wordCount = (words: string): number => words.split(' ').length;

function sentencesOf(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .map(normalised)
    .filter((sentence) => wordCount(sentence) >= LEAST_WORDS.sentence);
}

export function answerFingerprint(answers: readonly string[]): string {
  const units = answers.filter((answer) => answer.trim()).flatMap((one) => [normalised(one), ...sentencesOf(one)]);
  return [...new Set(units.map(markOf))].join(' ');
}

/** One corrected sentence makes the answer the reviewer's own; cutting sentences or changing the case does not. */
function isCopy(text: string, marks: ReadonlySet<string>): boolean {
  const sentences = sentencesOf(text);
  const isTheSystems = (words: string): boolean => marks.has(markOf(words));
  return isTheSystems(normalised(text)) || (sentences.length > 0 && sentences.every(isTheSystems));
}

function expectedTexts({ expected, assertions }: Case): [Path, string][] {
  const required = assertions.flatMap((assertion, i) =>
    REQUIRING_KIND.test(assertion.kind) ? leavesOf(assertion, ['assertions', i]) : [],
  );
  return [...leavesOf(expected, ['expected']), ...required].filter(([path, text]) => {
    if (MAY_QUOTE.test(path.join('.'))) return false;
    const isPhrase = path[0] === 'assertions' || path[1] === 'must_mention' || path[1] === 'tool_calls';
    return !isPhrase || wordCount(normalised(text)) >= LEAST_WORDS.phrase;
  });
}

/** The text of the system's answers to the case's last turn. `recorded` holds all in its trace, where a store has that. */
function answersTo({ input: { messages }, origin }: Case, recorded: readonly string[]): string[] {
  const afterLastTurn = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
  const marks = origin.answer_fingerprint?.split(/\s+/);
  return [
    ...recorded.filter((answer) => !origin.answer_fingerprint || marks?.includes(markOf(normalised(answer)))),
    ...afterLastTurn.filter(({ role }) => role === 'assistant').map(textOf),
  ];
}

/** Each expected text with each answer that it must not reword. */
function pairsOf(content: Case, recorded: readonly string[]): [Path, Probe, Probe][] {
  // There the system said the right thing, so any right answer says it too.
  if (content.origin.stratum === 'success' || content.failure_mode === 'format_violation') return [];
  const answers = answersTo(content, recorded).map(probeOf);
  return expectedTexts(content).flatMap(([path, text]) => {
    const expected = probeOf(text);
    const isLong = expected.words.length >= LEAST_WORDS.phrase;
    return answers.flatMap((answer): [Path, Probe, Probe][] => (isLong ? [[path, expected, answer]] : []));
  });
}

function refusing(paths: readonly Path[], what: string): Finding[] {
  const cause = `is the system's own answer${what}; write what a correct answer must do`;
  return [...new Map(paths.map((path) => [path.join('.'), path])).values()].map((path) => ({
    level: 'incomplete',
    path,
    cause,
  }));
}

export function ownAnswerFindings(content: Case, recorded: readonly string[] = []): Finding[] {
  const fingerprint = `${content.origin.answer_fingerprint ?? ''} ${answerFingerprint(answersTo(content, recorded))}`;
  const marks = new Set(fingerprint.split(/\s+/));
  const copied = expectedTexts(content).filter(([, text]) => isCopy(text, marks));
  if (copied.length > 0)
    return refusing(
      copied.map(([path]) => path),
      '',
    );
  const rearranged = pairsOf(content, recorded).filter(([, expected, answer]) => isRearranged(expected, answer));
  return refusing(
    rearranged.map(([path]) => path),
    ', reworded',
  );
}

/** What only a model can see: the system's answer in other words. */
export async function rewordedAnswerFindings(
  content: Case,
  recorded: readonly string[],
  embedder: Embedder,
): Promise<Finding[]> {
  const paths: Path[] = [];
  for (const [path, expected, answer] of pairsOf(content, recorded)) {
    if (await isRewording(expected, answer, embedder)) paths.push(path);
  }
  return refusing(paths, ', reworded');
}
