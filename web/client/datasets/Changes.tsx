import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import type { Changelog } from '../../../lib/domain/dataset.ts';
import { type Output, useApi } from '../api.ts';
import { Marked } from '../conversation/TraceText.tsx';
import { spaced } from '../format.ts';
import { Status } from '../ui/Badge.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { usePaged } from '../ui/Table.tsx';

const PAGE_SIZE = 10;
const TONES: Readonly<Record<string, string>> = { '+': 'tone-good', '-': 'tone-bad' };

interface Span {
  /** Undefined for a dataset's first version. */
  from: string | undefined;
  to: string;
}

function linesOf({ before, after }: Output<'versions/case'>): ReactNode {
  const lines = structuredPatch('', '', before, after).hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [' ⋯'] : []),
    ...hunk.lines,
  ]);
  if (lines.length === 0) return <p className="muted">This case was erased.</p>;
  return (
    <pre className="diff">
      {lines.map((line, position) => (
        <span key={position} className={TONES[line.charAt(0)]}>{`${line.charAt(0)} ${line.slice(1)}`}</span>
      ))}
    </pre>
  );
}

function CaseDiff(span: Span & { id: string }): ReactNode {
  return <Loaded query={useApi('versions/case', span)}>{linesOf}</Loaded>;
}

export function Changes({ changes: { added, changed, retired }, ...span }: Span & { changes: Changelog }): ReactNode {
  const inputs = new Map(
    useApi('version', { reference: span.to }, { staleTime: Infinity }).data?.cases.map(({ id, input }) => [id, input]),
  );
  const rows = [
    ...changed.map(({ id, fields }) => ({ id, change: 'changed', note: fields.join(', ') })),
    ...retired.map(({ id, reason }) => ({ id, change: 'retired', note: spaced(reason) })),
    ...added.map((id) => ({ id, change: 'added', note: inputs.get(id) ?? '' })),
  ];
  const [page, pager] = usePaged(rows, PAGE_SIZE);
  if (rows.length === 0) return <Empty title="No difference">Both versions hold the same cases.</Empty>;
  return (
    <div>
      {page.map(({ id, change, note }) => {
        const summary = (
          <>
            <span className="verdict">
              <Status of={change} />
            </span>
            <strong className="clip">{id}</strong>
            <span className="muted clip grow">
              <Marked brief text={note} />
            </span>
          </>
        );
        return (
          <Disclosure key={id} className="result" summary={summary}>
            <CaseDiff id={id} {...span} />
          </Disclosure>
        );
      })}
      {pager}
    </div>
  );
}
