import type { ReactNode } from 'react';
import { type Output, useApi } from '../api.ts';
import { count, moment } from '../format.ts';
import { StartRun } from '../runs/StartRun.tsx';
import { Select } from '../ui/Field.tsx';
import { Facts } from '../ui/Figures.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Card } from '../ui/Page.tsx';
import { Table } from '../ui/Table.tsx';
import { useSearch } from '../use-search.ts';
import { Changes } from './Changes.tsx';
import { CASE_COLUMNS } from './case-columns.tsx';
import { referenceOf } from './reference.ts';

interface Props {
  reference: string;
  /** Every version, to compare this one with. */
  all: readonly string[];
}

function Difference({ from, to }: { from: string; to: string }): ReactNode {
  return (
    <Loaded query={useApi('versions/diff', { from, to })}>
      {(changes) => <Changes changes={changes} from={from} to={to} />}
    </Loaded>
  );
}

function Details({ version, all }: { version: Output<'version'>; all: Props['all'] }): ReactNode {
  const [{ against = '' }, setSearch] = useSearch();
  const { job, hash, note, cases, erased, changelog } = version;
  const reference = referenceOf(version);
  const previous = referenceOf({ ...version, version: version.version - 1 });
  const others = all.filter((other) => other !== reference);
  const facts = {
    Frozen: `${moment(version.frozen_at)}, by ${version.frozen_by}`,
    Note: note,
    Job: job === 'rolling' ? 'rolling: it reports, and never gates' : job,
    'Not checked': [
      !version.corpus_version && 'leaks (no corpus is configured)',
      !version.paraphrases_checked && 'reworded duplicates and leaks (no model could read every case)',
    ]
      .filter(Boolean)
      .join('; '),
    Hash: <code>{hash}</code>,
  };
  const chooser = others.length > 0 && (
    <Select
      aria-label="Compare with"
      none="Changelog"
      options={others}
      nameOf={(other) => `Diff from ${other}`}
      value={against}
      onChange={({ target }) => setSearch({ against: target.value })}
    />
  );
  return (
    <div className="stack">
      {erased.length > 0 && (
        <Notice tone="warn">
          Amended by erasure. {erased.map(({ id, erased_at }) => `${id} went on ${moment(erased_at)}.`).join(' ')}
        </Notice>
      )}
      <Card title={reference} actions={<StartRun version={reference} />}>
        <div className="padded">
          <Facts facts={facts} />
        </div>
      </Card>
      <Card title={against ? `Changes from ${against}` : 'Changelog'} actions={chooser}>
        {against ? (
          <Difference from={against} to={reference} />
        ) : (
          <Changes changes={changelog} from={all.includes(previous) ? previous : undefined} to={reference} />
        )}
      </Card>
      <Card title={count(cases.length, 'case')}>
        <Table rows={cases} columns={CASE_COLUMNS} keyOf={({ id }) => id} />
      </Card>
    </div>
  );
}

export function Version({ reference, all }: Props): ReactNode {
  return (
    <Loaded query={useApi('version', { reference })}>{(version) => <Details version={version} all={all} />}</Loaded>
  );
}
