import { editDistance } from './edits.ts';
import type { Print } from './packed-words.ts';
import type { Signature } from './signature.ts';

/** A key leads to this many clusters at most, so that a shared template cannot make a lookup slow. */
const CLUSTERS_PER_KEY = 4;

/** The first member of a cluster. Later ones are compared with it alone, so a cluster cannot drift. */
export interface Founder {
  readonly digest: number;
  readonly print: Print;
}

interface Assignment {
  /** The digest of the cluster's founder. */
  readonly cluster: number;
  /** No signature with this digest came before. */
  readonly isNew: boolean;
  /** The keys that now lead to this signature. */
  readonly keys: readonly number[];
}

/** Clusters in memory: all of them, or the part of a store that one batch can touch. Both give the same result. */
export class Clusters {
  private readonly byDigest = new Map<number, number>();
  private readonly byKey = new Map<number, Founder[]>();

  addMember(digest: number, cluster: number): void {
    this.byDigest.set(digest, cluster);
  }

  addFounder(key: number, founder: Founder): void {
    const founders = this.byKey.get(key);
    if (founders) founders.push(founder);
    else this.byKey.set(key, [founder]);
  }

  assign(signature: Signature): Assignment {
    const known = this.byDigest.get(signature.digest);
    if (known !== undefined) return { cluster: known, isNew: false, keys: [] };
    const nearest = this.nearest(signature);
    const cluster = nearest ?? signature.digest;
    this.addMember(signature.digest, cluster);
    const keys: number[] = [];
    for (const key of nearest === undefined ? signature.keys : []) {
      if (keys.includes(key) || (this.byKey.get(key)?.length ?? 0) >= CLUSTERS_PER_KEY) continue;
      this.addFounder(key, signature);
      keys.push(key);
    }
    return { cluster, isNew: true, keys };
  }

  /** A tie goes to the lower digest, so the order in which founders were loaded does not matter. */
  private nearest({ keys, print }: Signature): number | undefined {
    const compared: Founder[] = [];
    let best: number | undefined;
    let least = Number.MAX_VALUE;
    for (const key of keys) {
      for (const founder of this.byKey.get(key) ?? []) {
        if (compared.includes(founder)) continue;
        compared.push(founder);
        const distance = editDistance(founder.print, print);
        if (distance < least || (distance === least && founder.digest < (best as number))) {
          [best, least] = [founder.digest, distance];
        }
      }
    }
    return best;
  }
}
