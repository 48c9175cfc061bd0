// Groups points, and chooses the number of groups.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { cosine } from '../../lib/inference/embedder.ts';
import { communities, nearestNeighbours, undirected } from './graph.ts';
import { similarities, sumOfVectors } from './vectors.ts';

/** Points that are less alike than this have nothing to do with each other. */
export const LEAST_ALIKE = 0.15;
const MOST_NEIGHBOURS = 10;
const RESOLUTIONS = [0.1, 0.2, 0.35, 0.6, 1, 1.6, 2.5, 4, 6, 9, 14, 20, 30];
const MOST_SCORED = 1000;
/** A request that many users repeat is a fair topic by itself, unless it clearly belongs with others. */
const SCORE_OF_A_REPEATED_REQUEST = 0.2;
const REPEATED = 3;

export function membersOf(labels: readonly number[]): number[][] {
  return [...groupBy(labels.keys(), (node) => labels[node]).values()];
}

/** The silhouette: how much nearer a point is to its own group than to the next, on average. At most 1. */
function separation(points: readonly Float32Array[], copies: readonly number[], labels: readonly number[]): number {
  const groups = membersOf(labels);
  const sums = groups.map((group) => sumOfVectors(group.map((node) => points[node] as Float32Array)));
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

  return sumOf(scored, scoreOf) / scored.length;
}

/**
 * The indices in each group. Of the communities at many resolutions, it takes those that stand apart most clearly.
 * The points must be in no meaningful order. `copies` says how many candidates each stands for.
 */
export function findGroups(points: readonly Float32Array[], copies: readonly number[]): number[][] {
  const count = Math.min(MOST_NEIGHBOURS, Math.ceil(Math.sqrt(points.length) * 0.7));
  const graph = undirected(
    nearestNeighbours(points, count, LEAST_ALIKE).map((edges) =>
      edges.map(({ to }, rank) => ({ to, weight: 1 / Math.sqrt(rank + 1) })),
    ),
  );
  let best = { labels: [] as number[], score: Number.NEGATIVE_INFINITY };
  for (const resolution of RESOLUTIONS) {
    const labels = communities(graph, resolution);
    const score = separation(points, copies, labels);
    if (score > best.score) best = { labels, score };
    // Past the peak, groups only crumble further.
    else if (score < best.score * 0.8) break;
  }
  return membersOf(best.labels);
}
