import { type Database, insertRows } from '../connection/database.ts';
import { readState, writeState } from '../state.ts';

export interface AuditRecord {
  readonly audited_at: string;
  readonly checked: number;
  readonly findings: number;
}

export interface StoredFinding {
  readonly kind: 'candidate' | 'case' | 'result';
  readonly id: string;
  readonly field: string;
  readonly category: string;
  readonly scanner: string;
  /** One of these two is set. */
  readonly trace_key: string;
  readonly case_id: string;
}

const LAST_AUDIT = 'audit.last';
const FINDINGS_KEPT = 200;

/** Replaces the record of the audit before. */
export async function recordAudit(
  database: Database,
  checked: number,
  findings: number,
  listed: readonly StoredFinding[] = [],
): Promise<void> {
  await database.command('TRUNCATE TABLE goldpan.audit_findings');
  await insertRows(database, 'goldpan.audit_findings', listed.slice(0, FINDINGS_KEPT));
  const record: AuditRecord = { audited_at: new Date().toISOString(), checked, findings };
  await writeState(database, { [LAST_AUDIT]: JSON.stringify(record) });
}

export async function lastAudit(database: Database): Promise<AuditRecord | null> {
  return JSON.parse((await readState(database)).get(LAST_AUDIT) ?? 'null');
}

/** What one scanner found in the last audit, apart from candidates in which a value has been flagged since. */
export async function openFindingsOf(database: Database, scanner: string): Promise<StoredFinding[]> {
  return database.rows(
    `SELECT * FROM goldpan.audit_findings WHERE scanner = {scanner:String} AND trace_key NOT IN (
       SELECT trace_key FROM goldpan.privacy_flags WHERE flagged_at > parseDateTime64BestEffort({since:String}, 3))`,
    { scanner, since: (await lastAudit(database))?.audited_at ?? new Date(0).toISOString() },
  );
}

/** The first findings of the last audit, less those that have been erased since. */
export function lastFindings(database: Database): Promise<StoredFinding[]> {
  return database.rows('SELECT * FROM goldpan.audit_findings ORDER BY kind, id, field');
}
