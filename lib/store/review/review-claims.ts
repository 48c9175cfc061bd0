import type { Claim } from '../../domain/review.ts';
import { type Database, insertRows } from '../connection/database.ts';

/** Needs the parameter `now`, in epoch milliseconds. */
export const LIVE_CLAIMS = `SELECT reviewer, trace_key, expires_at FROM goldpan.review_claims FINAL
  WHERE expires_at > fromUnixTimestamp64Milli({now:Int64})`;

export async function claimOf(database: Database, reviewer: string): Promise<Claim | undefined> {
  const sql = `${LIVE_CLAIMS} AND reviewer = {reviewer:String}`;
  return (await database.rows<Claim>(sql, { reviewer, now: Date.now() }))[0];
}

/** Replaces the reviewer's earlier claim. */
export function writeClaim(database: Database, claim: Claim): Promise<void> {
  return insertRows(database, 'goldpan.review_claims', [claim]);
}
