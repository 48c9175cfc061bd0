// Groups points, and chooses the number of groups.
import { sumOf } from '../../lib/domain/collections.ts';
import { cosine } from '../../lib/inference/embedder.ts';
import { communities, type Graph, nearestNeighbours, undirected } from './graph.ts';
import { joinAlike, membersOf, reassign, sumsOf } from './refine.ts';
import { similarities } from './vectors.ts';

/** Points that are less alike than this have nothing to do with each other. */
export const LEAST_ALIKE = 0.15;
const MOST_NEIGHBOURS = 10;
const RESOLUTIONS = [0.15, 0.3, 0.6, 1, 2, 4, 8, 16];
/** This resolution cuts every topic into pieces of about ten points. */
const finestResolution = (points: number): number => Math.max(2.5, points / 25);
/** The silhouette favours broad groups, so they must beat specific ones by a margin. */
const HANDICAP_OF_BROAD_GROUPS = 0.85;
const ROUNDS_OF_REASSIGNING = 3;
/** Small groups stand apart even in noise, by about this much over their mean size. */
const LUCK = { factor: 1.2, most: 0.12 };
const MOST_SCORED = 1000;
/** A request that many users repeat is a fair topic by itself, unless it clearly belongs with others. */
const SCORE_OF_A_REPEATED_REQUEST = 0.2;
const REPEATED = 3;

/** The silhouette: how much nearer a point is to its own group than to the next, on average, less luck. */
function separation(points: readonly Float32Array[], copies: readonly number[], labels: readonly number[]): number {
  const groups = membersOf(labels);
  const sums = sumsOf(points, groups);
  const scored = [...points.keys()].slice(0, MOST_SCORED);

  function scoreOf(node: number): number {
    const [point, label] = [points[node] as Float32Array, labels[node] as number];
    const others = (groups[label] as number[]).length - 1;
    if (others === 0) return (copies[node] as number) >= REPEATED ? SCORE_OF_A_REPEATED_REQUEST : 0;
    const totals = similarities(point, sums);
    const toOwn = 1 - ((totals[label] as number) - cosine(point, point)) / others;
    const means = totals.map((total, group) => (group === label ? 0 : total / (groups[group] as number[]).length));
    const toNext = 1 - Math.max(...means);
    return (toNext - toOwn) / Math.max(toNext, toOwn, Number.EPSILON);
  }

  const meanSize = sumOf(copies, (count) => Math.min(count, REPEATED)) / groups.length;
  const luck = Math.min(LUCK.most, LUCK.factor / meanSize);
  return sumOf(scored, scoreOf) / scored.length - luck;
}

/** Each point is tied to its nearest neighbours by their rank, so that tight and loose subjects hold together alike. */
function neighbourGraph(points: readonly Float32Array[]): Graph {
  const count = Math.min(MOST_NEIGHBOURS, Math.ceil(Math.sqrt(points.length) * 0.6));
  const neighbours = nearestNeighbours(points, count, LEAST_ALIKE);
  return undirected(neighbours.map((edges) => edges.map(({ to }, rank) => ({ to, weight: 1 / Math.sqrt(rank + 1) }))));
}

/**
 * The indices in each group. It builds specific groups from small pieces. Where requests are too loose for those to
 * stand apart, it takes the broad communities that do so best.
 * The points must be in no meaningful order. `copies` says how many candidates each stands for.
 */
export function findGroups(points: readonly Float32Array[], copies: readonly number[]): number[][] {
  const graph = neighbourGraph(points);
  let labels = joinAlike(points, graph, communities(graph, finestResolution(points.length)));
  let best = separation(points, copies, labels);
  for (const resolution of RESOLUTIONS) {
    const broad = communities(graph, resolution);
    const score = separation(points, copies, broad) * HANDICAP_OF_BROAD_GROUPS;
    if (score > best) [labels, best] = [broad, score];
  }
  for (let round = 0; round < ROUNDS_OF_REASSIGNING; round++) labels = reassign(points, graph, labels);
  return membersOf(labels);
}
