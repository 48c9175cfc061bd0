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

/**
 * The chance of so many of the pattern's senders having this value, if it made no difference within any of the strata.
 * 1 where the value makes too little difference to matter.
 */
function chanceOf(link: Link, strata: readonly VariantTally[][], dispersion: number): number {
  const parts = strata
    .map((stratum) => ({ all: total(stratum), linked: total(stratum.filter((one) => has(one, link))) }))
    .filter(({ all, linked }) => linked.exposure > 0 && linked.exposure < all.exposure * (1 - 1e-9));
  const [all, linked] = [total(parts.map((part) => part.all)), total(parts.map((part) => part.linked))];
  if (linked.senders === 0) return 1;
  const expected = (field: 'senders' | 'estimated'): number =>
    sumOf(parts, (part) => (part.all[field] * part.linked.exposure) / part.all.exposure);
  const isCommoner = (field: 'senders' | 'estimated', times: number): boolean =>
    linked[field] * (all[field] - expected(field)) >= times * (all[field] - linked[field]) * expected(field);
  if (!isCommoner('estimated', SMALLEST_RATIO) || !isCommoner('senders', 1)) return 1;
  const scale = dispersion * Math.max(weightOf(all), weightOf(linked));
  return binomialTest(linked.senders / scale, all.senders / scale, expected('senders') / all.senders);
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
  const chance = (link: Link, given?: Link): number => chanceOf(link, strataFor(link, variants, given), dispersion);
  const links = linksToTest(variants)
    .map((link) => ({ ...link, pValue: chance(link) }))
    .filter(({ pValue }) => pValue < level)
    .sort((a, b) => a.pValue - b.pValue);
  const explains = (other: Link, link: Link): boolean =>
    other.field !== link.field && chance(link, other) > Math.max(APART_LEVEL, APART_RATIO * chance(other, link));
  return links
    .filter((link) => !links.some((other) => explains(other, link)))
    .map(({ field, value }) => `${field}=${value}`);
}
