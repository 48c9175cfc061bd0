import type { Command } from 'commander';
import { type ClusterRow, largestClusters } from '../../lib/store/traces/clusters.ts';
import { handle } from '../context.ts';
import { collect, collectStrata, positive } from '../options.ts';
import { table } from '../text.ts';

interface Options {
  readonly agent?: string[];
  readonly stratum?: string[];
  readonly minSize: number;
  readonly limit: number;
}

const OPENING_SHOWN = 70;

function describeClusters(clusters: readonly ClusterRow[]): string {
  const rows = clusters.map(({ size, estimated_traces, agent, strata, trace_id, opening }) => [
    size,
    estimated_traces,
    agent,
    Object.entries(strata)
      .map(([stratum, members]) => `${stratum} ${members}`)
      .join(', '),
    trace_id,
    opening.replace(/\s+/g, ' ').slice(0, OPENING_SHOWN),
  ]);
  return table(['size', 'est. traces', 'agent', 'strata', 'first trace', 'opening words'], rows);
}

export function define(command: Command): void {
  command
    .option('--agent <name>', 'only this agent; repeatable', collect)
    .option('--stratum <name>', 'only this stratum; repeatable', collectStrata)
    .option('--min-size <n>', 'only clusters of at least this many candidates', positive, 2)
    .option('--limit <n>', 'how many clusters to list', positive, 20);

  handle<Options>(command, async ({ context, options: { agent = [], stratum = [], minSize, limit } }) => {
    const { database } = await context.existingStore();
    const clusters = await largestClusters(database, { agents: agent, strata: stratum, minSize, limit });
    context.print({ clusters }, () =>
      clusters.length > 0 ? describeClusters(clusters) : `No cluster has ${minSize} or more candidates.`,
    );
  });
}
