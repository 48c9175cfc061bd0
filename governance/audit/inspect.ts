import { hash } from 'node:crypto';
import { PSEUDONYM } from '../../lib/domain/pseudonym.ts';
import { createAllowList } from '../../lib/privacy/allow-list.ts';
import type { PrivacyConfig } from '../../lib/privacy/config.ts';
import { synthesises } from '../../lib/privacy/replace.ts';
import { isSynthetic, markSynthetic } from '../../lib/privacy/synthesis/synthesise.ts';
import { type Leaf, leavesOf, placeOf } from './leaves.ts';
import { REMOVED, type Scanner } from './scanners/scanner.ts';

const MAX_REMEMBERED = 200_000;

/** Never the value itself. */
export interface Suspicion {
  readonly field: string;
  readonly category: string;
  readonly scanner: string;
}

interface Match extends Omit<Suspicion, 'field'> {
  readonly value: string;
}

/** `fictional` lists values that this record's author declared to be made up. */
type Inspector = (record: unknown, fictional?: readonly string[]) => Promise<Suspicion[]>;

/** Of the filter it knows only the policy: what is allowed, and how pseudonyms look. */
export function createInspector(scanners: readonly Scanner[], config: PrivacyConfig): Inspector {
  const notAllowed = createAllowList(config);
  const mayBeSynthetic = synthesises(config);
  const remembered = new Map<string, readonly Match[]>();

  async function matchesIn({ text: stored, key }: Leaf): Promise<Match[]> {
    const text = (mayBeSynthetic ? markSynthetic(stored) : stored).replace(PSEUDONYM, REMOVED);
    const matches: Match[] = [];
    for (const scanner of scanners) {
      for (const { start, end, category } of notAllowed(text, await scanner.scan(text, key))) {
        const value = text.slice(start, end);
        if (!(mayBeSynthetic && isSynthetic(value, category))) matches.push({ category, scanner: scanner.name, value });
      }
    }
    return matches;
  }

  return async (record, fictional = []) => {
    const isFictional = ({ value }: Match): boolean =>
      fictional.some((made) => made.includes(value.replace(/\W+$/, '')));
    const suspects: { leaf: Leaf; match: Match }[] = [];
    for (const leaf of leavesOf(record)) {
      const id = `${leaf.key}\n${leaf.text.length > 64 ? hash('sha1', leaf.text) : leaf.text}`;
      let matches = remembered.get(id);
      if (matches === undefined) {
        matches = await matchesIn(leaf);
        if (remembered.size >= MAX_REMEMBERED) remembered.clear();
        remembered.set(id, matches);
      }
      for (const match of matches) if (!isFictional(match)) suspects.push({ leaf, match });
    }
    const suspectKeys = new Set(suspects.filter(({ leaf }) => leaf.isKey).map(({ leaf }) => leaf.text));
    const distinct = new Map<string, Suspicion>();
    for (const {
      leaf,
      match: { category, scanner },
    } of suspects) {
      const field = placeOf(leaf, suspectKeys);
      if (!distinct.has(`${field} ${category}`)) distinct.set(`${field} ${category}`, { field, category, scanner });
    }
    return [...distinct.values()];
  };
}
