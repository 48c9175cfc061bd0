import { editDistance } from './edits.ts';
import type { PackedWords } from './packed-words.ts';
import type { Signature } from './signature.ts';

/** A key leads to this many clusters at most, so that a shared template cannot make a lookup slow. */
const CLUSTERS_PER_KEY = 4;

/** The first member of a cluster. Later ones are compared with it alone, so a cluster cannot drift. */
export interface Representative {
  readonly cluster: number;
  readonly digest: number;
  readonly packed: PackedWords;
}

interface Assignment {
  readonly cluster: number;
  /** No signature with this digest came before. */
  readonly isNew: boolean;
  /** The keys that now lead to this signature. */
  readonly keys: readonly number[];
}

/** Clusters in memory: all of them, or the part of a store that one batch can touch. Both give the same result. */
export class Clusters {
  private readonly byDigest = new Map<number, number>();
  private readonly byKey = new Map<number, Representative[]>();

  addMember(digest: number, cluster: number): void {
    this.byDigest.set(digest, cluster);
  }

  addRepresentative(key: number, representative: Representative): void {
    const representatives = this.byKey.get(key);
    if (representatives) representatives.push(representative);
    else this.byKey.set(key, [representative]);
  }

  /** `newCluster` is the id of the cluster that the signature starts if it is like none before it. */
  assign(signature: Signature, newCluster = signature.digest): Assignment {
    const { digest, packed } = signature;
    const known = this.byDigest.get(digest);
    if (known !== undefined) return { cluster: known, isNew: false, keys: [] };
    const nearest = this.nearest(signature);
    const cluster = nearest?.cluster ?? newCluster;
    this.addMember(digest, cluster);
    const representative = { cluster, digest, packed };
    const keys: number[] = [];
    for (const key of nearest ? [] : signature.keys) {
      if (keys.includes(key) || (this.byKey.get(key)?.length ?? 0) >= CLUSTERS_PER_KEY) continue;
      this.addRepresentative(key, representative);
      keys.push(key);
    }
    return { cluster, isNew: true, keys };
  }

  /** A tie goes to the lower digest, so the order in which representatives were loaded does not matter. */
  private nearest({ keys, packed }: Signature): Representative | undefined {
    const compared: Representative[] = [];
    let best: Representative | undefined;
    let least = Number.MAX_VALUE;
    for (const key of keys) {
      for (const representative of this.byKey.get(key) ?? []) {
        if (compared.includes(representative)) continue;
        compared.push(representative);
        const distance = editDistance(representative.packed, packed);
        if (distance < least || (distance === least && representative.digest < (best as Representative).digest)) {
          [best, least] = [representative, distance];
        }
      }
    }
    return best;
  }
}
