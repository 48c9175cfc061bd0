import { sumOf } from '../../lib/domain/collections.ts';
import type { FilteredTrace } from '../../lib/domain/flow.ts';
import { forward, type Stage } from '../../lib/domain/stage.ts';
import { blind } from '../../lib/privacy/filter.ts';
import { Clusters } from '../../lib/similarity/clusters.ts';
import { type Signature, signatureOf } from '../../lib/similarity/signature.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import type { Request } from '../../lib/store/traces/clusters.ts';
import {
  clusterId,
  findMembers,
  findRepresentatives,
  insertSignatures,
  type NewSignature,
  newCluster,
} from '../../lib/store/traces/clusters.ts';
import { defineBatchTask } from '../../lib/workers/pool.ts';

interface DedupDependencies {
  readonly database: Database;
  /** Whether the privacy policy makes synthetic values, which must be told from the user's own words. */
  readonly synthesises?: boolean;
}

function sign(requests: readonly Pick<Request, 'turns' | 'agent'>[], synthesises: boolean): (Signature | undefined)[] {
  return requests.map(({ turns, agent }) =>
    signatureOf(
      turns.map((turn) => blind(turn, synthesises)),
      agent,
    ),
  );
}

const signOnWorkers = defineBatchTask(import.meta.url, sign, ({ turns }) => sumOf(turns, (turn) => turn.length));

/** The part of the store that these signatures can touch. */
async function loadClusters(database: Database, signatures: readonly Signature[]): Promise<Clusters> {
  const clusters = new Clusters();
  const members = await findMembers(
    database,
    signatures.map((signature) => signature.digest),
  );
  for (const { digest, cluster } of members) clusters.addMember(digest, cluster);
  const known = new Set(members.map((member) => member.digest));
  const keys = signatures.flatMap((signature) => (known.has(signature.digest) ? [] : signature.keys));
  for (const { key, representative } of await findRepresentatives(database, keys))
    clusters.addRepresentative(key, representative);
  return clusters;
}

/**
 * The cluster of what each user said, within its agent, or empty where they said nothing. All state is in the store,
 * and a wording keeps the cluster that it got first, so replays, restarts and other batch edges change nothing.
 */
export async function assignClusters(
  { database, synthesises = false }: DedupDependencies,
  requests: readonly Request[],
): Promise<string[]> {
  const signatures = await signOnWorkers(
    requests.map(({ turns, agent }) => ({ turns, agent })),
    synthesises,
  );
  const clusters = await loadClusters(
    database,
    signatures.filter((signature) => signature !== undefined),
  );
  const unseen: NewSignature[] = [];
  const ids = requests.map(({ trace_key, user_key, inheritedId }, index) => {
    const signature = signatures[index];
    if (!signature) return '';
    const { digest, packed } = signature;
    const idIfNew = inheritedId ? Number.parseInt(inheritedId, 16) : newCluster(digest);
    const { cluster, isNew, keys } = clusters.assign(signature, idIfNew);
    if (isNew) unseen.push({ trace_key, user_key, digest, cluster, keys, packed });
    return clusterId(cluster);
  });
  await insertSignatures(database, unseen);
  return ids;
}

export function createDedup(dependencies: DedupDependencies): Stage<FilteredTrace, FilteredTrace> {
  return {
    name: 'dedup',
    async process(batch) {
      const candidates = batch.filter(({ candidate }) => candidate);
      const requests = candidates.map(({ decision: { trace_key, user_key }, facts, candidate }) => ({
        trace_key,
        user_key,
        agent: facts.agent,
        turns: candidate?.user_turns ?? [],
      }));
      const ids = (await assignClusters(dependencies, requests)).values();
      return batch.map((record) =>
        forward(record.candidate ? { ...record, cluster_id: ids.next().value ?? '' } : record),
      );
    },
  };
}
