import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Output } from '../api.ts';
import { WithPseudonyms } from '../conversation/TraceText.tsx';
import { plural } from '../format.ts';
import { changeText, estimate, isAlarming, linkName, ModelTitleBadge, type PatternFacts } from './pattern-parts.tsx';
import { Sparkline } from './Sparkline.tsx';

const MOST_SHOWN = 2;

function newsOf({ returned, trend, linked_to }: PatternFacts): string {
  const links = linked_to.map(linkName).join(' and ');
  if (returned) return `A resolved failure is back${links && `, with ${links}`}`;
  if (trend === 'new') return links ? `A new failure came with ${links}` : 'A new failure has appeared';
  return `A failure is getting more common${links && `, with ${links}`}`;
}

function detailsOf({ change, estimated_traces, traces, cases }: PatternFacts): string {
  const size = `${estimate(estimated_traces, traces)} ${plural(estimated_traces, 'trace')} in all`;
  return [change && changeText(change), size, cases.length === 0 && 'No case guards it'].filter(Boolean).join(' · ');
}

/** The largest of the patterns that are new, rising or back. */
export function Headlines({ patterns }: Pick<Output<'patterns'>, 'patterns'>): ReactNode {
  return patterns
    .filter(isAlarming)
    .slice(0, MOST_SHOWN)
    .map((pattern) => (
      <article key={pattern.id} className="headline row wrap">
        <div className="grow">
          <h2>{newsOf(pattern)}</h2>
          <p className="headline-title">
            <WithPseudonyms brief text={pattern.title} /> <ModelTitleBadge pattern={pattern} />
          </p>
          <p className="muted">{detailsOf(pattern)}</p>
        </div>
        <Sparkline shares={pattern.shares} isAlarming isLarge />
        <Link className="button primary" to={`/patterns/${pattern.id}`}>
          See the examples <ArrowRight />
        </Link>
      </article>
    ));
}
