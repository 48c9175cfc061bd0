// Communities in the graph of nearest neighbours, by the Louvain method (Blondel and others, 2008).
import { sumOf } from '../../lib/domain/collections.ts';
import { highest, similarities } from './vectors.ts';

export interface Edge {
  readonly to: number;
  readonly weight: number;
}

/** The edges of each node. An edge stands at both of its ends. */
export type Graph = readonly (readonly Edge[])[];

interface Nearness {
  readonly count: number;
  /** A point that is less alike is no neighbour. */
  readonly least: number;
  /** A point that is at least this alike is the same node. */
  readonly same: number;
}

export interface Neighbourhood {
  /** The points of each node. The first stands for the rest. */
  readonly nodes: number[][];
  /** The neighbours of each node, the nearest first. */
  readonly neighbours: Edge[][];
}

/** Compares every pair, so the caller must bound the number of points. */
export function nearestNeighbours(points: readonly Float32Array[], { count, least, same }: Nearness): Neighbourhood {
  const [nodes, neighbours, firsts]: [number[][], Edge[][], Float32Array[]] = [[], [], []];
  const bars = new Float32Array(points.length).fill(least);

  function offer(node: number, to: number, weight: number): void {
    const list = neighbours[node] as Edge[];
    list.splice(list.findLastIndex((edge) => edge.weight >= weight) + 1, 0, { to, weight });
    if (list.length > count) list.pop();
    if (list.length === count) bars[node] = (list.at(-1) as Edge).weight;
  }

  for (const [index, point] of points.entries()) {
    const alike = similarities(point, firsts);
    const original = nodes[highest(alike, same)];
    if (original) {
      original.push(index);
      continue;
    }
    const node = nodes.length;
    nodes.push([index]);
    neighbours.push([]);
    firsts.push(point);
    for (let other = 0; other < node; other++) {
      const weight = alike[other] as number;
      if (weight > (bars[node] as number)) offer(node, other, weight);
      if (weight > (bars[other] as number)) offer(other, node, weight);
    }
  }
  return { nodes, neighbours };
}

export function undirected(neighbours: Graph): Graph {
  const graph = neighbours.map((edges) => [...edges]);
  for (const [node, edges] of neighbours.entries())
    for (const { to, weight } of edges) graph[to]?.push({ to: node, weight });
  return graph;
}

/** Numbers the labels from 0, in order of appearance. */
export function renumbered(labels: readonly number[]): number[] {
  const numbers = new Map([...new Set(labels)].map((label, number) => [label, number]));
  return labels.map((label) => numbers.get(label) as number);
}

const MOST_ROUNDS = 30;
const WORTH_A_MOVE = 1e-9;

/** Moves each node to the neighbouring community that raises the modularity most, until none does. */
function moveNodes(graph: Graph, resolution: number, start: readonly number[]): number[] {
  const labels = [...start];
  const degrees = graph.map((edges) => sumOf(edges, (edge) => edge.weight));
  const penalty = resolution / (sumOf(degrees, (degree) => degree) || 1);
  const sizes = new Float64Array(graph.length);
  for (const [node, label] of labels.entries()) (sizes[label] as number) += degrees[node] as number;
  const links = new Float64Array(graph.length);

  function move(node: number): boolean {
    const [edges, degree, own] = [graph[node] as Edge[], degrees[node] as number, labels[node] as number];
    for (const { to, weight } of edges) if (to !== node) (links[labels[to] as number] as number) += weight;
    (sizes[own] as number) -= degree;
    const gainOf = (label: number): number => (links[label] as number) - penalty * degree * (sizes[label] as number);
    let best = own;
    for (const { to } of edges)
      if (gainOf(labels[to] as number) > gainOf(best) + WORTH_A_MOVE) best = labels[to] as number;
    for (const { to } of edges) links[labels[to] as number] = 0;
    (sizes[best] as number) += degree;
    labels[node] = best;
    return best !== own;
  }

  for (let round = 0, moved = true; moved && round < MOST_ROUNDS; round++) {
    moved = false;
    for (let node = 0; node < graph.length; node++) moved = move(node) || moved;
  }
  return renumbered(labels);
}

/** The graph in which each community is one node. */
export function collapsed(graph: Graph, labels: readonly number[]): Graph {
  const weights = Array.from(new Set(labels), () => new Map<number, number>());
  for (const [node, edges] of graph.entries()) {
    const own = weights[labels[node] as number] as Map<number, number>;
    for (const { to, weight } of edges) own.set(labels[to] as number, (own.get(labels[to] as number) ?? 0) + weight);
  }
  return weights.map((own) => Array.from(own, ([to, weight]) => ({ to, weight })));
}

/** The community of each node, numbered from 0. A higher resolution gives smaller ones. */
export function communities(graph: Graph, resolution: number): number[] {
  const labels = moveNodes(graph, resolution, [...graph.keys()]);
  if (new Set(labels).size === graph.length) return labels;
  const coarse = communities(collapsed(graph, labels), resolution);
  return moveNodes(
    graph,
    resolution,
    labels.map((label) => coarse[label] as number),
  );
}
