import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { canonicalJson } from '../domain/json.ts';
import { packagePath } from '../domain/package.ts';
import { PSEUDONYM } from '../domain/pseudonym.ts';
import { createAllowList } from './allow-list.ts';
import type { PrivacyConfig } from './config.ts';
import { customDetectors } from './detectors/custom.ts';
import type { Detector } from './detectors/detector.ts';
import { DETECTORS } from './detectors/index.ts';
import { createFields } from './fields.ts';
import { createReplacer, synthesises } from './replace.ts';
import { createReader, examine, Search, type Tools } from './search.ts';
import { isSynthetic, markSynthetic, maskSynthetic } from './synthesise.ts';
import { addTrace, type Later, Pass, sumHits } from './traversal.ts';
import type { Filtered, FlaggedValue, PrivacyFilter } from './types.ts';

/** Replacing a value can bring another to light. Nearly every trace is settled after one pass. */
const MAX_PASSES = 6;

const RUN_OF_PSEUDONYMS = new RegExp(`${PSEUDONYM.source}(?:[ ,.-]{1,2}\\1_[a-zA-Z]{8,20})*`, 'g');

interface FilterOptions {
  readonly detectors?: readonly Detector[];
  /** Values that a person found in stored text. They go like the words of a list, and leave the version as it is. */
  readonly flagged?: readonly FlaggedValue[];
}

export function createPrivacyFilter(
  config: PrivacyConfig,
  pseudonymKey: Buffer,
  { detectors = DETECTORS, flagged = [] }: FilterOptions = {},
): PrivacyFilter {
  const replacer = createReplacer(config, pseudonymKey);
  const mayMeetSynthetic = synthesises(config);
  const tools: Tools = {
    fields: createFields(config),
    read: createReader(
      [...customDetectors(config, flagged), ...detectors],
      mayMeetSynthetic ? maskSynthetic : (text) => text,
    ),
    allowed: createAllowList(config, flagged),
    // A short value passes for synthetic by chance, so it is believed only in a category that is synthesised.
    isSynthetic: (value, category) =>
      mayMeetSynthetic && isSynthetic(value, category) && (value.length > 6 || synthesises(config, category)),
  };

  const toolsForRawData: Tools = { ...tools, isSynthetic: () => false };

  function settle<Value>(value: Value, add: (pass: Pass, value: Value) => Later<Value>, passes = 1): Filtered<Value> {
    let pass = new Pass(tools, replacer);
    let first = pass.result(add(pass, value)());
    // What holds other personal data is raw, so a number in it that bears the synthetic mark does so by chance.
    if (mayMeetSynthetic && passes === 1 && first.hits.length > 0) {
      pass = new Pass(toolsForRawData, replacer);
      first = pass.result(add(pass, value)());
    }
    const isSettled = mayMeetSynthetic ? first.hits.length === 0 : pass.search.isSettled;
    if (isSettled || passes === MAX_PASSES) return first;
    const rest = settle(first.value, add, passes + 1);
    const identities = [...new Set([...first.identities, ...rest.identities])];
    return { value: rest.value, hits: sumHits([...first.hits, ...rest.hits]), scanned: first.scanned, identities };
  }

  return {
    version: filterVersion(config, detectors),
    filterTrace: (trace) => settle(trace, addTrace),
    filterTraceId(trace_id) {
      const source = { text: trace_id, kind: 'text', field: tools.fields.root('trace_id'), isLabel: true } as const;
      const isClean = examine(toolsForRawData, source).every(
        ({ passage, pieces }) => passage.depth + pieces.length === 0,
      );
      return isClean && trace_id.isWellFormed()
        ? trace_id
        : settle({ trace_id, messages: [] }, addTrace).value.trace_id;
    },
    filterValue: (value) => settle(value, (pass, item) => pass.value(item, tools.fields.root('value'))),
    scan(text) {
      const search = new Search(tools, false);
      const examination = examine(tools, { text, kind: 'text', field: tools.fields.root('value') });
      search.learn(examination);
      return search.locate(examination).map(({ start, end, category }) => ({ start, end, category }));
    },
    blind: (text) => {
      const marked = mayMeetSynthetic ? markSynthetic(text) : text;
      return marked.includes('_') ? marked.replace(RUN_OF_PSEUDONYMS, '$1_REDACTED') : marked;
    },
  };
}

/** A hash of the filter's source and lexicon, which `npm run generate` keeps current. */
export const FINGERPRINT_FILE = packagePath('data', 'filter-fingerprint.txt');

export function filterVersion(config: PrivacyConfig, detectors: readonly Detector[]): string {
  // The first path that fits a field holds, so the order of paths is part of the policy.
  const paths = [config.fields, config.within].map(Object.keys);
  const parts = [readFileSync(FINGERPRINT_FILE, 'utf8').trim(), detectors.map(({ name }) => name), config, paths];
  return hash('sha256', canonicalJson(parts)).slice(0, 12);
}
