import type { Case } from '../../lib/domain/case.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { caseTextPages, resultTextPages } from '../../lib/store/privacy/audits.ts';
import { storedTracePages } from '../../lib/store/traces/traces.ts';

export interface AuditedRecord {
  readonly kind: 'candidate' | 'case' | 'result';
  readonly id: string;
  /** A candidate's trace key, which names it when its id is itself a finding. */
  readonly safeId?: string;
  readonly caseId?: string;
  readonly content: unknown;
  readonly fictional?: readonly string[] | undefined;
  readonly filterVersion?: string;
}

/** Everything in the evaluation store that holds text. */
export async function* auditedRecords(database: Database): AsyncGenerator<AuditedRecord> {
  for await (const page of storedTracePages(database, { candidatesOnly: true })) {
    for (const { trace_id, trace_key, trace, filter_version } of page) {
      yield { kind: 'candidate', id: trace_id, safeId: trace_key, content: trace, filterVersion: filter_version };
    }
  }
  const fictionalByCase = new Map<string, readonly string[]>();
  for await (const page of caseTextPages(database)) {
    for (const { id, content: json } of page) {
      const { fictional, origin, ...rest } = JSON.parse(json) as Case;
      fictionalByCase.set(rest.id, [...(fictionalByCase.get(rest.id) ?? []), ...fictional]);
      // A case names those who reviewed and signed it on purpose.
      const { reviewed_by, signed_off_by, ...provenance } = origin;
      yield {
        kind: 'case',
        id,
        caseId: rest.id,
        content: { ...rest, origin: provenance },
        fictional,
      };
    }
  }
  for await (const page of resultTextPages(database)) {
    for (const { id, case_id, ...content } of page)
      yield { kind: 'result', id, caseId: case_id, content, fictional: fictionalByCase.get(case_id) };
  }
}
