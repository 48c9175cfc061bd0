import type { ReactNode } from 'react';
import type { Output } from '../api.ts';
import { CaseLink } from '../datasets/CaseLink.tsx';
import { moment } from '../format.ts';
import { Notice } from '../ui/Notice.tsx';

/** What a reviewer should know of a candidate before spending time on it. */
export function Standing({ item }: { item: Output<'candidate'> }): ReactNode {
  const { label, case_ids, covered_by, contaminated_by, holdout, turns, stratum, trace } = item;
  const hasChanged =
    !!label?.judged_stratum && (label.judged_stratum !== stratum || label.judged_messages < trace.messages.length);
  return (
    <div className="form standing small">
      {label && (
        <Notice tone="info">
          {label.reviewer} labelled this <strong>{label.verdict}</strong> on {moment(label.labelled_at)}. {label.reason}
          {hasChanged && ' The trace has changed since.'}
        </Notice>
      )}
      {case_ids.map((id) => (
        <Notice key={id} tone="good">
          <CaseLink id={id} /> was cut from this trace.
        </Notice>
      ))}
      {covered_by && !case_ids.includes(covered_by) && (
        <Notice>
          <CaseLink id={covered_by} /> already covers this request.
        </Notice>
      )}
      {contaminated_by.length > 0 && (
        <Notice tone="warn">
          These words also stand in {contaminated_by.join(', ')}, so a freeze would refuse a case with them.
        </Notice>
      )}
      {holdout && <Notice>This trace is in the holdout. It can be labelled, but never becomes a case.</Notice>}
      {turns === 0 && <Notice>The user says nothing in this trace, so it gives no case.</Notice>}
    </div>
  );
}
