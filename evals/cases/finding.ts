import type { Case } from '../../lib/domain/case.ts';
import type { CaseFile, CaseProblem } from './files.ts';

export type Path = readonly PropertyKey[];

export interface Finding {
  /** An `unsafe` case is never stored, an `incomplete` one is stored as a draft, and a `warning` stops nothing. */
  readonly level: 'unsafe' | 'incomplete' | 'warning';
  readonly path: Path;
  /** Never quotes personal data. */
  readonly cause: string;
  /** For what stands in a comment, and so has no path. */
  readonly line?: number;
}

/** A case from a file, or from the store or a form. */
export type Entry =
  CaseFile | { readonly case: Case; readonly hash: string; readonly file?: undefined; readonly text?: string };

export interface Located extends CaseProblem {
  readonly case_id?: string;
}

/** Without a file, the case's id stands in for its name. */
export function locate(entry: Entry, { path, cause, line }: Omit<Finding, 'level'>): Located {
  return {
    file: entry.file ?? entry.case.id,
    line: line ?? (entry.file === undefined ? 1 : entry.lineOf(path)),
    case_id: entry.case.id,
    cause: path.length > 0 ? `${path.join('.')}: ${cause}` : cause,
  };
}
