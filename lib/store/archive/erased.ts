import { createIdentity, type Identity } from '../../domain/identity.ts';
import { hintOf, hintsOf, mentionsOf, possibleIdentifiers } from '../../privacy/mentions.ts';
import { defineBatchTask } from '../../workers/pool.ts';
import type { Database } from '../connection/database.ts';
import { addBar, addDropped, type Bar, findErased, isAnyErased, readBars } from '../erasure/tombstones.ts';
import type { Keys } from '../keys.ts';
import { unseal } from './seal.ts';

interface Offered {
  readonly trace_key: string;
  readonly user_key: string;
  readonly kind: string;
  readonly content_hash: string;
  readonly size: number;
  readonly sealed: Uint8Array;
}

const seedOf = (identity: Identity): number => Number.parseInt(identity.contentHash('hints').slice(0, 8), 16) | 0;

/** From now on, whatever belongs to this person or mentions them is refused. */
export function barPerson(database: Database, identity: Identity, identifier: string, chosen = false): Promise<void> {
  return addBar(database, { key: identity.userKey(identifier), ...hintOf(identifier, seedOf(identity)), chosen });
}

function mentionsIn(texts: readonly Uint8Array[], bars: ReadonlyMap<string, Bar>, identity: Identity): string[][] {
  const hints = hintsOf([...bars.values()], seedOf(identity));
  const searches = new Map<string, (text: string) => boolean>();
  return texts.map((text) =>
    [...possibleIdentifiers(text, hints)].flatMap((identifier) => {
      const bar = bars.get(identity.userKey(identifier));
      if (!bar) return [];
      // A word that was rare when it was barred can become common, and nobody has agreed to lose those traces.
      const mentions = searches.get(bar.key) ?? mentionsOf(identifier, { isUnreviewed: !bar.chosen });
      searches.set(bar.key, mentions);
      return mentions(Buffer.from(text.buffer, text.byteOffset, text.length).toString()) ? [bar.key] : [];
    }),
  );
}

/** For each text, the user keys of the barred people whom it mentions. */
export async function mentionedKeys(
  database: Database,
  identity: Identity,
  texts: readonly Uint8Array[],
): Promise<string[][]> {
  const bars = await readBars(database);
  return bars.size > 0 ? mentionsIn(texts, bars, identity) : [];
}

function mentionsInSealed(
  rows: readonly Offered[],
  { bars, keys }: { bars: Map<string, Bar>; keys: Keys },
): string[][] {
  const texts = rows.map(({ trace_key, sealed }) => unseal(keys.archive, trace_key, sealed));
  return mentionsIn(texts, bars, createIdentity(keys.identity));
}

const mentionsOnWorkers = defineBatchTask(import.meta.url, mentionsInSealed, (row) => row.size);

/**
 * Keeps out of the archive whatever belongs to an erased trace or mentions an erased person. Such a trace gets a
 * tombstone of its own, so that its other parts go too. Feedback that mentions the person is dropped alone, so
 * `erased` has its `partId` and not its trace key.
 */
export async function withoutErased<Row extends Offered>(
  database: Database,
  keys: Keys,
  rows: readonly Row[],
): Promise<{ admitted: readonly Row[]; erased: ReadonlySet<string> }> {
  if (!(await isAnyErased(database))) return { admitted: rows, erased: new Set() };
  const bars = await readBars(database);
  const mentioned = bars.size > 0 ? await mentionsOnWorkers(rows, { bars, keys }) : [];
  const erased = await findErased(
    database,
    rows.flatMap((row) => [row.trace_key, row.user_key]),
  );
  const dropped = new Map<string, string>();
  const passed = rows.filter(({ trace_key, user_key, kind, content_hash }, i) => {
    const bar = erased.has(user_key) ? '' : mentioned[i]?.[0];
    const isNewTrace = trace_key !== '' && !erased.has(trace_key) && kind !== 'feedback' && kind !== 'scores';
    if (bar !== undefined && isNewTrace && dropped.get(trace_key) !== '') dropped.set(trace_key, bar);
    if (bar !== undefined && kind === 'feedback') erased.add(trace_key + content_hash);
    return bar === undefined;
  });
  await addDropped(database, dropped);
  for (const key of dropped.keys()) erased.add(key);
  return { admitted: passed.filter((row) => !erased.has(row.trace_key)), erased };
}
