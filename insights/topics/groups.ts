// Groups points, and chooses the number of groups.
import { sumOf } from '../../lib/domain/collections.ts';
import { cosine } from '../../lib/inference/embedder.ts';
import { communities, type Edge, type Graph, type Neighbourhood, nearestNeighbours, undirected } from './graph.ts';
import { joinAlike, membersOf, reassign, sumsOf } from './refine.ts';
import { similarities } from './vectors.ts';

/** Points that are less alike than this have nothing to do with each other. */
export const LEAST_ALIKE = 0.15;
const NEAR_COPY = 0.8;
const SHARE_OF_COPIES = 0.6;
const MOST_NEIGHBOURS = 10;
const RESOLUTIONS = [0.15, 0.3, 0.6, 1, 2, 4, 8, 16];
/** This resolution cuts every topic into pieces of about ten points. */
const finestResolution = (points: number): number => Math.max(2.5, points / 25);
/** The silhouette favours broad groups, so they must beat specific ones by a margin. */
const HANDICAP_OF_BROAD_GROUPS = 0.85;
const ROUNDS_OF_REASSIGNING = 3;
/** Small groups stand apart even in noise, by about this much over their mean size. */
const LUCK = { meaning: 0.5, words: 1.2 };
const SMALLEST_MEAN_SIZE = 10;
const MOST_SCORED = 1000;
/** A request that many users repeat is a fair topic by itself, unless it clearly belongs with others. */
const SCORE_OF_A_REPEATED_REQUEST = 0.2;
const REPEATED = 3;

/** What the points mainly stand for. */
export type Basis = keyof typeof LUCK;

interface Nodes {
  readonly points: readonly Float32Array[];
  readonly copies: readonly number[];
  readonly graph: Graph;
  readonly basis: Basis;
}

/** The silhouette: how much nearer a point is to its own group than to the next, on average, less luck. */
function separation({ points, copies, basis }: Nodes, labels: readonly number[]): number {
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
  const luck = LUCK[basis] / Math.max(SMALLEST_MEAN_SIZE, meanSize);
  return sumOf(scored, scoreOf) / scored.length - luck;
}

/** Each node is tied to its nearest neighbours by their rank, so that tight and loose subjects hold together alike. */
function graphOf(neighbours: Graph): Graph {
  const count = Math.ceil(Math.sqrt(neighbours.length) * 0.6);
  const byRank = ({ to }: Edge, rank: number): Edge => ({ to, weight: 1 / Math.sqrt(rank + 1) });
  return undirected(neighbours.map((edges) => edges.slice(0, count).map(byRank)));
}

/**
 * Builds specific groups from small pieces. Where requests are too loose for those to stand apart, it takes the broad
 * communities that do so best.
 */
function labelsOf(nodes: Nodes): number[] {
  const { points, graph } = nodes;
  let labels = joinAlike(points, graph, communities(graph, finestResolution(points.length)));
  let best = separation(nodes, labels);
  for (const resolution of RESOLUTIONS) {
    const broad = communities(graph, resolution);
    const score = separation(nodes, broad) * HANDICAP_OF_BROAD_GROUPS;
    if (score > best) [labels, best] = [broad, score];
  }
  for (let round = 0; round < ROUNDS_OF_REASSIGNING; round++) labels = reassign(points, graph, labels);
  return labels;
}

/**
 * Requests from forms, buttons and scripts differ in a word or two. Where most are like that, near copies count as one,
 * or each wording would be a topic. Among typed requests they show where a topic is densest, and stay apart.
 */
function neighbourhoodOf(points: readonly Float32Array[]): Neighbourhood {
  const nearness = { count: MOST_NEIGHBOURS, least: LEAST_ALIKE };
  const apart = nearestNeighbours(points, { ...nearness, same: Number.POSITIVE_INFINITY });
  const copied = apart.neighbours.filter((edges) => edges.filter(({ weight }) => weight >= NEAR_COPY).length >= 2);
  return copied.length > points.length * SHARE_OF_COPIES
    ? nearestNeighbours(points, { ...nearness, same: NEAR_COPY })
    : apart;
}

/** The indices in each group. The points must be in no meaningful order. `copies` is the candidates of each. */
export function findGroups(points: readonly Float32Array[], copies: readonly number[], basis: Basis): number[][] {
  const { nodes, neighbours } = neighbourhoodOf(points);
  const labels = labelsOf({
    points: sumsOf(points, nodes).map((sum, node) => sum.map((value) => value / (nodes[node] as number[]).length)),
    copies: nodes.map((indices) => sumOf(indices, (index) => copies[index] as number)),
    graph: graphOf(neighbours),
    basis,
  });
  return membersOf(labels).map((group) => group.flatMap((node) => nodes[node] as number[]));
}
