import type { ReactNode } from 'react';
import { Area, AreaChart, YAxis } from 'recharts';

interface SparklineProps {
  /** Oldest first. A null is a time with no traffic. */
  shares: readonly (number | null)[];
  /** The share at its top. By default its own highest. */
  top?: number;
  isAlarming?: boolean;
  isLarge?: boolean;
}

/** Charts in one column share this as their top, so that the noise of a small one does not look like a rise. */
export const highestOf = (rows: readonly Pick<SparklineProps, 'shares'>[]): number =>
  Math.max(0, ...rows.map(({ shares }) => Math.max(...shares.map(Number))));

/** One tall chart must not flatten the rest of its column. */
const MOST_SHRINKING = 3;

/** The shape of a share over time. The figures always stand beside it as text. */
export function Sparkline({ shares, top = 0, isAlarming, isLarge }: SparklineProps): ReactNode {
  const own = highestOf([{ shares }]);
  const colour = isAlarming ? 'var(--chart-bad)' : 'var(--chart-second)';
  return (
    <div aria-hidden>
      <AreaChart
        width={isLarge ? 160 : 104}
        height={isLarge ? 48 : 28}
        data={shares.map((share) => ({ share }))}
        margin={{ top: 3, right: 2, bottom: 2, left: 2 }}
        accessibilityLayer={false}
      >
        <YAxis hide domain={[0, Math.min(Math.max(top, own), own * MOST_SHRINKING) || 1]} />
        <Area
          dataKey="share"
          type="monotone"
          connectNulls
          stroke={colour}
          strokeWidth={1.5}
          fill={colour}
          fillOpacity={0.16}
          activeDot={false}
          isAnimationActive={false}
        />
      </AreaChart>
    </div>
  );
}
