// Takes flagged values out of what has passed the filter before, and changes nothing else.
import { parseDocument, visit } from 'yaml';
import { type Case, caseHash, caseShape, contextShape, expectedShape, originShape } from '../../lib/domain/case.ts';
import { isObject } from '../../lib/domain/json.ts';
import { messageShape } from '../../lib/domain/trace.ts';
import type { PrivacyConfig } from '../../lib/privacy/config.ts';
import { createPrivacyFilter } from '../../lib/privacy/filter.ts';
import { decodeText } from '../../lib/privacy/text/decode.ts';
import { essence } from '../../lib/privacy/text/words.ts';
import type { FlaggedValue } from '../../lib/privacy/types.ts';
import { parseCase } from './files.ts';
import { allowing, EXEMPT_IN_ORIGIN } from './personal-data.ts';
import { behaviourHash } from './policy.ts';
import { renderCase, yamlText } from './render.ts';

type Scrub = <Value>(value: Value) => Value;

export interface Flags {
  readonly flagged: readonly FlaggedValue[];
  readonly config: PrivacyConfig;
  readonly pseudonymKey: Buffer;
}

/** A surname can be one of these, and a record without them no longer reads. */
const OWN_KEYS = new Set([
  ...[caseShape, originShape, contextShape, expectedShape, messageShape].flatMap(Object.keys),
  ...'messages returns calls arguments function type text kind tool values assertion status score detail'.split(' '),
]);

/** Quick, and true of every text in which the filter would find one of the values. */
export function mayHold(flagged: readonly FlaggedValue[]): (text: string) => boolean {
  const sought = flagged.map(({ value }) => essence(value));
  return (text) => {
    const readings = [text, decodeText(text).text].map(essence);
    return sought.some((value) => readings.some((reading) => reading.includes(value)));
  };
}

/** Replaces the values in texts, numbers and keys. */
export function scrubbing({ flagged, config, pseudonymKey }: Flags): Scrub {
  const filter = createPrivacyFilter(config, pseudonymKey, { detectors: [], flagged });
  const holds = mayHold(flagged);
  function scrub(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(scrub);
    if (!isObject(value)) return holds(String(value)) ? filter.filterValue(value).value : value;
    const entries = new Map<string, unknown>();
    for (const [key, item] of Object.entries(value)) {
      const replaced = OWN_KEYS.has(key) ? key : String(scrub(key));
      // Two spellings of a value get one pseudonym, and neither entry may be lost.
      let free = replaced;
      for (let n = 2; free !== key && (entries.has(free) || Object.hasOwn(value, free)); n++) free = `${replaced} ${n}`;
      entries.set(free, scrub(item));
    }
    return Object.fromEntries(entries);
  }
  return scrub as Scrub;
}

/** The id, the classification and the names of those who reviewed are no part of what a user said. */
function scrubContent(content: Case, scrub: Scrub): Case {
  const { id, failure_mode, severity, tier, origin, retired, ...rest } = content;
  const described = Object.entries(origin).map(([key, value]) =>
    EXEMPT_IN_ORIGIN.test(key) && key !== 'document' ? { [key]: value } : scrub({ [key]: value }),
  );
  const scrubbed: Case = {
    ...{ id, failure_mode, severity, tier },
    ...scrub(rest),
    origin: Object.assign({}, ...described),
    retired: retired && { ...retired, note: scrub(retired.note) },
  };
  // A pseudonym does not change the behaviour that the policy's owner approved.
  if (origin.signed_off_hash === behaviourHash(content)) scrubbed.origin.signed_off_hash = behaviourHash(scrubbed);
  return JSON.parse(JSON.stringify(scrubbed));
}

/** Comments and layout stay, wherever that gives the same case. */
function scrubText(text: string, scrubbed: Case, scrub: Scrub): string {
  const document = parseDocument(text, { merge: true });
  function scrubComments(node: { comment?: string | null; commentBefore?: string | null }): void {
    for (const place of ['comment', 'commentBefore'] as const) if (node[place]) node[place] = scrub(node[place]);
  }
  scrubComments(document);
  visit(document, {
    Collection: (_key, node) => scrubComments(node),
    Alias: (_key, node) => scrubComments(node),
    Scalar(_key, node) {
      scrubComments(node);
      node.value = scrub(node.value);
    },
  });
  const mended = yamlText(document);
  const parsed = parseCase('', mended);
  return !Array.isArray(parsed) && parsed.hash === caseHash(scrubbed) ? mended : renderCase(scrubbed);
}

interface CaseText {
  readonly case: Case;
  /** Its file, or empty. */
  readonly text: string;
}

/** The case and its file without the values, or undefined if neither holds one. */
export function scrubCase(original: CaseText, flags: Flags): CaseText | undefined {
  const { case: content, text } = original;
  const holds = mayHold(flags.flagged);
  if (!holds(JSON.stringify(content)) && !holds(text)) return undefined;
  const scrub = scrubbing({ ...flags, config: allowing(flags.config, content.fictional) });
  const scrubbed = scrubContent(content, scrub);
  const comments = text.match(/(?<=^|\s)#.*/gm) ?? [];
  if (caseHash(scrubbed) === caseHash(content) && comments.every((one) => scrub(one) === one)) return undefined;
  return { case: scrubbed, text: text && scrubText(text, scrubbed, scrub) };
}
