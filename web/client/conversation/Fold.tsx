import type { LucideIcon } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { asText } from '../../../lib/domain/json.ts';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Data, Marked } from './TraceText.tsx';

const GLIMPSE_LENGTH = 200;

/** Whether the folds inside are open. */
export const Unfolded = createContext(false);

interface Props {
  icon: LucideIcon;
  name: string;
  value: unknown;
  className?: string;
  /** By default the value itself. */
  children?: ReactNode;
}

/** What the user did not see, on one line until it is opened. */
export function Fold({ icon: Icon, name, value, className = '', children }: Props): ReactNode {
  const summary = (
    <>
      <Icon />
      <strong className="clip">{name}</strong>
      <span className="clip grow glimpse">
        <Marked text={asText(value).slice(0, GLIMPSE_LENGTH)} />
      </span>
    </>
  );
  return (
    <Disclosure className={`fold ${className}`} summary={summary} open={use(Unfolded)}>
      {children ?? <Data value={value} />}
    </Disclosure>
  );
}
