// Groups a sample of requests, and fits the groups to the topics that the store already has.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { binomialTest } from '../../lib/statistics/intervals.ts';
import type { Placing, SampledRequest, StoredRequest, TopicName } from '../../lib/store/traces/topics.ts';
import { findGroups, LEAST_ALIKE } from './groups.ts';
import { createNamer, stillFits, wordsSaidIn } from './names.ts';
import { pointOf, type Space, spaceOf } from './space.ts';
import { nearest, scaleTo, sumOfVectors } from './vectors.ts';

/** A pair is a topic only in a store that has hardly anything else. */
const smallestTopic = (candidates: number): number => (candidates < 30 ? 2 : 3);
/** Every pass tests every group, so a group must have far too few long-standing members for chance. */
const CHANCE_OF_SO_FEW = 0.001;
/** A group is new too if at most this share of it has a topic yet. */
const MOSTLY_UNPLACED = 0.2;

export interface SurveyInput {
  readonly sample: readonly SampledRequest[];
  readonly names: readonly TopicName[];
  readonly lastId: number;
  /** Lets every request move. Otherwise one that has a topic leaves it only for a new one. */
  readonly regroup: boolean;
}

interface Topic extends TopicName {
  readonly centre: Float32Array;
  readonly isNew: boolean;
  readonly isRenamed: boolean;
}

export interface Survey {
  readonly space: Space;
  readonly topics: readonly Topic[];
  /** The topic of each request of the sample that has one, by its hash. */
  readonly topicOf: ReadonlyMap<string, number>;
  readonly regroup: boolean;
}

interface Member extends SampledRequest {
  readonly point: Float32Array;
}

type Group = readonly Member[];

const sizeOf = (group: Group): number => sumOf(group, ({ copies }) => copies);
const anchorsIn = (group: Group): Group => group.filter(({ anchor }) => anchor);
const centreOf = (group: Group): Float32Array => scaleTo(sumOfVectors(group.map(({ point }) => point)));

/** A topic lives on in the group that has the most of its anchors. Gives each group's topics, the largest first. */
function heirsAmong(groups: readonly Group[]): number[][] {
  const overlaps = groups.flatMap((group, index) => {
    return [...groupBy(anchorsIn(group), ({ topic_id }) => topic_id)].map(([id, { length }]) => ({
      id,
      index,
      length,
    }));
  });
  overlaps.sort((a, b) => b.length - a.length);
  const largest = [...groupBy(overlaps, ({ id }) => id).values()].flatMap((ofTopic) => ofTopic.slice(0, 1));
  return groups.map((_, index) => largest.filter((overlap) => overlap.index === index).map(({ id }) => id));
}

/** The topic of each member that has one. */
function assign(members: Group, { basis }: Space, { lastId, regroup }: SurveyInput): Map<Member, number> {
  const groups = findGroups(
    members.map(({ point }) => point),
    members.map(({ copies }) => copies),
    basis,
  ).map((indices) => indices.map((index) => members[index] as Member));
  const heirs = heirsAmong(groups);
  const earlier = groupBy(members, ({ topic_id }) => topic_id);
  const centres = new Map([...earlier].map(([id, group]) => [id, centreOf(group)]));
  const smallest = smallestTopic(sizeOf(members));
  const anchorShare = anchorsIn(members).length / members.length;

  function isNewTopic(group: Group): boolean {
    const placed = group.filter(({ topic_id }) => topic_id !== 0);
    if (placed.length <= group.length * MOSTLY_UNPLACED) return sizeOf(group) >= smallest;
    const anchors = anchorsIn(group).length;
    return anchors < group.length * anchorShare && binomialTest(anchors, group.length, anchorShare) < CHANCE_OF_SO_FEW;
  }

  const topicOf = new Map<Member, number>();
  let id = lastId;
  for (const [index, group] of groups.entries()) {
    const inherited = heirs[index] ?? [];
    if (regroup ? sizeOf(group) >= smallest : inherited.length === 0 && isNewTopic(group)) {
      const topic = inherited[0] ?? ++id;
      for (const member of group) topicOf.set(member, topic);
    } else if (!regroup) {
      const present = [...new Set(group.map(({ topic_id }) => topic_id))].filter(Boolean);
      const choices = inherited.length > 0 ? inherited : present;
      const theirCentres = choices.map((choice) => centres.get(choice) as Float32Array);
      for (const member of group) {
        const topic = (member.settled && member.topic_id) || choices[nearest(member.point, theirCentres, -1)];
        if (topic) topicOf.set(member, topic);
      }
    }
  }
  return topicOf;
}

export function survey(input: SurveyInput): Survey {
  const { sample, names, lastId, regroup } = input;
  const space = spaceOf(sample);
  const assigned = assign(
    sample.map((request) => ({ ...request, point: pointOf(request, space) })),
    space,
    input,
  );
  const groups = [...groupBy(assigned.keys(), (member) => assigned.get(member) as number)];
  groups.sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]));

  // Names that hold are claimed before any other is made.
  const namer = createNamer(sample);
  const byId = new Map(groups);
  const held = names.filter(({ topic_id, words }) => {
    const group = byId.get(topic_id);
    return (!regroup || (group && stillFits(words, group))) && namer.claim(words);
  });
  const topics = groups.map(([topic_id, group]): Topic => {
    const wordsAmong = (list: readonly TopicName[]) => list.find((name) => name.topic_id === topic_id)?.words;
    const words = wordsAmong(held) ?? namer.nameOf(group);
    const isRenamed = !isDeepStrictEqual(words, wordsAmong(names));
    return { topic_id, words, centre: centreOf(group), isNew: topic_id > lastId, isRenamed };
  });
  const topicOf = new Map(Array.from(assigned, ([{ hash }, topic]) => [hash, topic]));
  return { space, topics, topicOf, regroup };
}

/** The topic of any request, whether the sample had it or not. Undefined where the stored one stands as it is. */
export function place(
  requests: readonly StoredRequest[],
  { space, topics, topicOf, regroup }: Survey,
): (Placing | undefined)[] {
  const byId = new Map(topics.map((topic) => [topic.topic_id, topic]));
  const centres = topics.map(({ centre }) => centre);

  function idOf(request: StoredRequest): number {
    const surveyed = topicOf.get(request.hash);
    if (surveyed) return surveyed;
    const closest = topics[nearest(pointOf(request, space), centres, LEAST_ALIKE)];
    const stays = request.settled && request.topic_id !== 0 && !regroup && !closest?.isNew;
    return stays ? request.topic_id : (closest?.topic_id ?? 0);
  }

  return requests.map((request) => {
    const topic_id = idOf(request);
    const topic = byId.get(topic_id);
    if (request.settled && topic_id === request.topic_id && !topic?.isRenamed) return undefined;
    return { topic_id, name_words: wordsSaidIn(request.asked, topic?.words ?? []) };
  });
}
