// The prompt versions, models and agents that a pattern comes with.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { binomialTest } from '../../lib/statistics/intervals.ts';
import type { Variant } from '../../lib/store/patterns/counts.ts';
import { type Tally, total, weightOf } from './trend.ts';

const FIELDS = ['prompt_version', 'model', 'agent'] as const;

interface Link {
  readonly field: (typeof FIELDS)[number];
  readonly value: string;
}

export type VariantTally = Variant & Tally;

/** The pattern must be this many times as common with the value as without it. */
const SMALLEST_RATIO = 2;
/** Of two links, each is tested with the other held fixed. One goes if it then fails, and is this many times less sure. */
const APART_LEVEL = 0.001;
const APART_RATIO = 10;
/** Of each field, only the values that the pattern has most are tested. */
const MOST_VALUES = 10;

const has = (variant: Variant, { field, value }: Link): boolean => variant[field] === value;

interface Comparison {
  /** Mantel and Haenszel's ratio of the pattern's rate with the value to its rate without. */
  readonly ratio: number;
  /** The chance of so many of the pattern's senders having the value, if it made no difference in any stratum. */
  readonly pValue: number;
}

function compare(link: Link, strata: readonly VariantTally[][], dispersion: number): Comparison {
  const parts = strata
    .map((stratum) => ({ all: total(stratum), linked: total(stratum.filter((one) => has(one, link))) }))
    .map((part) => ({ ...part, share: part.linked.exposure / part.all.exposure }))
    .filter(({ share }) => share > 0 && share < 1);
  const [all, linked] = [total(parts.map((part) => part.all)), total(parts.map((part) => part.linked))];
  const expected = sumOf(parts, (part) => part.all.senders * part.share);
  if (linked.senders <= expected) return { ratio: 1, pValue: 1 };
  const withIt = sumOf(parts, (part) => part.linked.estimated * (1 - part.share));
  const without = sumOf(parts, (part) => (part.all.estimated - part.linked.estimated) * part.share);
  const scale = dispersion * Math.max(weightOf(all), weightOf(linked));
  const pValue = binomialTest(linked.senders / scale, all.senders / scale, expected / all.senders);
  return { ratio: withIt / without, pValue };
}

/** Each agent has its own prompts and models, so those are compared within an agent. */
function strataFor(link: Link, variants: readonly VariantTally[], given?: Link): VariantTally[][] {
  const stratumOf = (one: Variant): string => `${given && has(one, given)} ${link.field === 'agent' ? '' : one.agent}`;
  return [...groupBy(variants, stratumOf).values()];
}

function linksToTest(variants: readonly VariantTally[]): Link[] {
  return FIELDS.flatMap((field) =>
    [...groupBy(variants, (one) => one[field])]
      .map(([value, cells]) => ({ field, value, senders: total(cells).senders }))
      .filter(({ value, senders }) => value !== '' && senders > 0)
      .sort((a, b) => b.senders - a.senders)
      .slice(0, MOST_VALUES),
  );
}

/** How many values there are that a pattern could be linked to. */
export function possibleLinks(traffic: readonly Variant[]): number {
  const sizes = FIELDS.map((field) => new Set(traffic.map((one) => one[field])).size);
  return sumOf(sizes, (size) => (size > 1 ? size : 0));
}

/** The surest first. A link that holds only because its value goes together with another link's is left out. */
export function linksOf(variants: readonly VariantTally[], level: number, dispersion: number): string[] {
  const chance = (link: Link, given: Link): number =>
    compare(link, strataFor(link, variants, given), dispersion).pValue;
  const links = linksToTest(variants)
    .map((link) => ({ ...link, ...compare(link, strataFor(link, variants), dispersion) }))
    .filter(({ ratio, pValue }) => pValue < level && ratio >= SMALLEST_RATIO)
    .sort((a, b) => a.pValue - b.pValue);
  const explains = (other: Link, link: Link): boolean =>
    other.field !== link.field && chance(link, other) > Math.max(APART_LEVEL, APART_RATIO * chance(other, link));
  return links
    .filter((link) => !links.some((other) => explains(other, link)))
    .map(({ field, value }) => `${field}=${value}`);
}
