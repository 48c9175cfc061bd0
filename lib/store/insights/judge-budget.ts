// The requests made to the production judge's model, by the day of the store's clock.
import { type Database, insertRows } from '../connection/database.ts';

export interface Spending {
  readonly day: string;
  readonly requests: number;
}

export async function spentToday(database: Database): Promise<Spending> {
  const [row] = await database.rows<Spending>(
    'SELECT toString(today()) AS day, sum(requests) AS requests FROM goldpan.judge_requests AS spent WHERE spent.day = today()',
  );
  return row as Spending;
}

/**
 * Books one request before it is sent, so that a crash cannot forget it. Gives a function that takes the booking back,
 * or undefined if the budget is spent. It counts after it writes, so two processes never both take the last request.
 */
export async function bookRequest(database: Database, budget: number): Promise<(() => Promise<void>) | undefined> {
  const { day, requests } = await spentToday(database);
  if (requests >= budget) return undefined;
  const add = (count: number): Promise<void> =>
    insertRows(database, 'goldpan.judge_requests', [{ day, requests: count }]);
  await add(1);
  const after = await spentToday(database);
  if (after.day === day && after.requests <= budget) return () => add(-1);
  await add(-1);
  return after.day === day ? undefined : bookRequest(database, budget);
}
