import type { ReactNode } from 'react';
import { useMay } from '../api.ts';
import { Opens } from '../ui/Opens.tsx';
import { Page } from '../ui/Page.tsx';
import { AuditCard } from './AuditCard.tsx';
import { BarsDialog } from './BarsDialog.tsx';
import { CoverageCard } from './CoverageCard.tsx';
import { EraseDialog } from './EraseDialog.tsx';
import { SampleCard } from './SampleCard.tsx';

export function Component(): ReactNode {
  const erase = useMay('admin') && (
    <>
      <Opens label="Lift a bar">{(close) => <BarsDialog onClose={close} />}</Opens>
      <Opens label="Erase a person or a trace" look="danger">
        {(close) => <EraseDialog onClose={close} />}
      </Opens>
    </>
  );
  return (
    <Page title="Privacy" note="What the filter removes, and what it may have missed." actions={erase}>
      <div className="with-side">
        <AuditCard />
        <SampleCard />
      </div>
      <CoverageCard />
    </Page>
  );
}
