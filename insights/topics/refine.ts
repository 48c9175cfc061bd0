// Improves groups of points, with what both the points and their graph say.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { cosine } from '../../lib/inference/embedder.ts';
import { collapsed, type Edge, type Graph, renumbered } from './graph.ts';
import { addTo, scaleTo, sumOfVectors } from './vectors.ts';

/** The indices that have each label. The labels must be numbered in order of appearance. */
export function membersOf(labels: readonly number[]): number[][] {
  return [...groupBy(labels.keys(), (node) => labels[node]).values()];
}

export function sumsOf(points: readonly Float32Array[], groups: readonly (readonly number[])[]): Float32Array[] {
  return groups.map((group) => sumOfVectors(group.map((node) => points[node] as Float32Array)));
}

interface Piece {
  readonly nodes: number[];
  readonly sum: Float32Array;
  /** The sum of each point's dot product with itself. */
  squares: number;
  /** The weight of all edges of its nodes, and of those to each other piece. */
  degree: number;
  readonly links: Map<Piece, number>;
}

const TIGHTNESS = { ofOnePoint: 0.6, least: 0.02 };
const WEIGHT_OF_LINKS = 2;
const AFFINITY_TO_JOIN = 1;

/** How alike two of its points are, on average. */
function tightness({ nodes: { length }, sum, squares }: Piece): number {
  if (length === 1) return TIGHTNESS.ofOnePoint;
  return Math.max(TIGHTNESS.least, (cosine(sum, sum) - squares) / (length * (length - 1)));
}

/** High where points are as alike across the two as within each, or where many edges join them. */
function affinity(a: Piece, b: Piece): number {
  const across = cosine(a.sum, b.sum) / (a.nodes.length * b.nodes.length);
  const linked = (a.links.get(b) ?? 0) * (1 / a.degree + 1 / b.degree);
  return across / Math.sqrt(tightness(a) * tightness(b)) + WEIGHT_OF_LINKS * linked;
}

function absorb(piece: Piece, other: Piece): void {
  piece.nodes.push(...other.nodes.splice(0));
  addTo(piece.sum, other.sum);
  piece.squares += other.squares;
  piece.degree += other.degree;
  for (const [third, weight] of other.links) {
    third.links.delete(other);
    if (third === piece) continue;
    const total = (piece.links.get(third) ?? 0) + weight;
    piece.links.set(third, total);
    third.links.set(piece, total);
  }
}

/** Joins small groups that are parts of one subject. It judges each pair alone, so topics may differ widely in size. */
export function joinAlike(points: readonly Float32Array[], graph: Graph, labels: readonly number[]): number[] {
  const edges = collapsed(graph, labels);
  const pieces = membersOf(labels).map((nodes, label): Piece => {
    const own = nodes.map((node) => points[node] as Float32Array);
    const degree = sumOf(edges[label] as Edge[], (edge) => edge.weight);
    return { nodes, sum: sumOfVectors(own), squares: sumOf(own, (one) => cosine(one, one)), degree, links: new Map() };
  });
  for (const [label, piece] of pieces.entries()) {
    for (const { to, weight } of edges[label] as Edge[]) if (to !== label) piece.links.set(pieces[to] as Piece, weight);
  }

  const pairsOf = (a: Piece) =>
    [...a.links.keys()].map((b) => ({ a, b, score: affinity(a, b) })).filter(({ score }) => score >= AFFINITY_TO_JOIN);
  for (let pairs = pieces.flatMap(pairsOf); pairs.length > 0; ) {
    const { a, b } = pairs.reduce((best, pair) => (pair.score > best.score ? pair : best));
    absorb(a, b);
    const untouched = pairs.filter((pair) => ![a, b].includes(pair.a) && ![a, b].includes(pair.b));
    pairs = [...untouched, ...pairsOf(a)];
  }

  const joined = [...labels];
  for (const [label, { nodes }] of pieces.entries()) for (const node of nodes) joined[node] = label;
  return renumbered(joined);
}

const WEIGHT_OF_NEIGHBOURS = 0.3;

/** Moves each point to the group that suits it best, by that group's centre and by the point's neighbours. */
export function reassign(points: readonly Float32Array[], graph: Graph, labels: readonly number[]): number[] {
  const centres = sumsOf(points, membersOf(labels)).map((sum) => scaleTo(sum));
  const moved = points.map((point, node) => {
    const edges = graph[node] as Edge[];
    const degree = sumOf(edges, (edge) => edge.weight);
    const votes = new Map([[labels[node] as number, 0]]);
    for (const { to, weight } of edges) {
      const label = labels[to] as number;
      votes.set(label, (votes.get(label) ?? 0) + weight / degree);
    }
    const fits = [...votes].map(([label, share]) => ({
      label,
      fit: cosine(point, centres[label] as Float32Array) + WEIGHT_OF_NEIGHBOURS * share,
    }));
    return fits.reduce((best, one) => (one.fit > best.fit ? one : best)).label;
  });
  return renumbered(moved);
}
