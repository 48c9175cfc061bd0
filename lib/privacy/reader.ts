// Runs the detectors on one passage. What it finds depends on that passage alone, so results are remembered.

import { PSEUDONYM } from '../domain/pseudonym.ts';
import { findAnswers } from './detectors/answer.ts';
import { isLargeAttachment } from './detectors/attachment.ts';
import type { Detector, Finding } from './detectors/detector.ts';
import { underKey } from './detectors/labelled.ts';
import { type KeyRule, NO_RULES } from './key-rules.ts';
import { decodeText } from './text/decode.ts';
import { memoise } from './text/memo.ts';
import { readingOf } from './text/reading.ts';
import { MASK } from './text/spans.ts';
import { hashesOfWords } from './text/words.ts';

/** Characters of text remembered: room for the system prompts, keys and stock values of many agents. */
const MEMORY = 2_000_000;

export interface Read {
  /** Decoded, with pseudonyms masked. Findings are offsets into this. */
  readonly text: string;
  readonly offsets: Uint32Array | null;
  /** The hash of each word, to tell quickly whether a known value could be among them. */
  readonly words: readonly number[];
  readonly findings: readonly Finding[];
}

export interface Surroundings {
  /** Rules of the key that the text stands under. */
  readonly rules: readonly KeyRule[];
  /** What the agent said just before, if the text is the user's reply. */
  readonly question: string;
  /** The text names an agent, model, tool, product or business. */
  readonly isLabel: boolean;
}

export type Reader = (text: string, surroundings: Surroundings) => Read;

const NOTHING: readonly Finding[] = [];
/** Such values fill traces, and are personal only under a telling key. */
const PLAIN_FORMS = {
  quantity: String.raw`-?\d{1,10}(?:\.\d+)?`,
  dateOrTime: String.raw`\d{4}-\d\d-\d\d(?:[T ][\d:.]{5,18}Z?)?|\d\d:\d\d(?::\d\d)?`,
  hexId: String.raw`[\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  toolCallId: String.raw`call_[A-Za-z\d]{24}`,
  shortCode: String.raw`#?[A-Z]{1,3}\d[A-Z\d]{0,6}`,
};
const PLAIN = new RegExp(`^(?:${Object.values(PLAIN_FORMS).join('|')})$`);

const maskOf = (text: string): string => MASK.repeat(text.length);

export function createReader(detectors: readonly Detector[], maskSynthetic: (text: string) => string): Reader {
  function readWith(active: readonly Detector[]): (source: string) => Read {
    const read = memoise((source): Read => {
      // It goes whole, and reading it as words would take many times its size in memory.
      if (isLargeAttachment(source)) {
        const whole = { start: 0, end: source.length, category: 'attachment', isLocal: true };
        return { text: source, offsets: null, words: [], findings: [whole] };
      }
      const { text: decoded, offsets } = decodeText(source);
      const text = maskSynthetic(decoded.includes('_') ? decoded.replace(PSEUDONYM, maskOf) : decoded);
      const reading = readingOf(text);
      const findings: Finding[] = [];
      for (const detector of active) detector.find(reading, findings);
      const words =
        offsets !== null && source.includes('\\') ? [...reading.words, ...hashesOfWords(source)] : reading.words;
      return { text, offsets, words, findings: findings.length > 0 ? findings : NOTHING };
    }, MEMORY);
    if (active.some(({ readsPlainValues }) => readsPlainValues)) return read;
    return (text) => {
      const last = text.charCodeAt(text.length - 1);
      const mayBePlain = text.length <= 36 && (last <= 0x5a || text.length >= 29);
      if (!mayBePlain || !PLAIN.test(text)) return read(text);
      return {
        text,
        offsets: null,
        words: hashesOfWords(text),
        findings: NOTHING,
      };
    };
  }
  const readText = readWith(detectors);
  const readLabel = readWith(detectors.filter(({ guesses }) => !guesses));

  return (source, { rules, question, isLabel }) => {
    const read = isLabel ? readLabel(source) : readText(source);
    if (rules === NO_RULES && question === '') return read;
    const { text, offsets, words } = read;
    const keyed = underKey(rules, text, 0);
    const findings = keyed ? [keyed, ...read.findings] : [...read.findings];
    if (question !== '') findAnswers(text, question, findings);
    return { text, offsets, words, findings };
  };
}
