// Tells the team's webhook of each new or returning pattern, once.
import type { Config } from '../../lib/config/schema.ts';
import { OutageError } from '../../lib/domain/errors.ts';
import { count } from '../../lib/domain/text.ts';
import { CallError, httpUrl, jsonPoster, shownUrl, withRetries } from '../../lib/http/post.ts';
import type { Store } from '../../lib/store/open.ts';
import { readEdits } from '../../lib/store/patterns/edits.ts';
import { readState, writeState } from '../../lib/store/state.ts';
import { listPatterns } from './list.ts';
import type { Pattern } from './types.ts';

const TIMEOUT_MS = 10_000;
const RETRIES = 2;

/** Chat services read these as markup, and a title holds words from traces. */
const asPlainText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('@', '@\u200B');

function messageOf(event_id: string, { series: _series, ...pattern }: Pattern): object {
  const { id, title, title_by, returned, estimated_traces, linked_to } = pattern;
  const text = [
    `${returned ? 'A resolved failure has returned' : 'A new failure'}: ${title}${title_by === 'model' ? " (a model's title)" : ''}.`,
    `About ${count(estimated_traces, 'trace')}${linked_to.length > 0 ? `, with ${linked_to.join(', ')}` : ''}.`,
    `See goldpan patterns show ${id}`,
  ].join(' ');
  return { event: returned ? 'pattern.returned' : 'pattern.new', event_id, text: asPlainText(text), pattern };
}

export function webhookOf({ patterns }: Config): URL | undefined {
  const address = process.env.GOLDPAN_WEBHOOK_URL?.trim() || patterns.webhook;
  return address ? httpUrl(address) : undefined;
}

/**
 * An event is recorded once the webhook has accepted it, so one that fails is sent at the next call. A kill between the
 * two repeats it, under the same `event_id`. Gives the number sent.
 */
export async function announcePatterns(store: Store, config: Config, stop?: AbortSignal): Promise<number> {
  const url = webhookOf(config);
  if (!url) return 0;
  const { database } = store;
  const [address, { origin }] = [shownUrl(url), url];
  const post = jsonPoster(url, { apiKey: process.env.GOLDPAN_WEBHOOK_TOKEN, timeoutMs: TIMEOUT_MS });

  async function send(message: object): Promise<void> {
    try {
      await withRetries(RETRIES, () => post(message));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      // The path of a webhook is often its secret.
      throw new OutageError(`The webhook was not told of a pattern: ${error.message.replace(address, origin)}.`);
    }
  }

  return database.exclusive('pattern webhook', async () => {
    const [{ patterns }, edits, state] = await Promise.all([
      listPatterns(store),
      readEdits(database),
      readState(database),
    ]);
    let sent = 0;
    for (const pattern of patterns.filter(({ returned, trend }) => returned || trend === 'new')) {
      const { id, returned } = pattern;
      const eventId = returned ? `${id}.returned.${edits.get(id)?.resolved_at}` : `${id}.new`;
      if (state.has(`announced.${eventId}`) || stop?.aborted) continue;
      await send(messageOf(eventId, pattern));
      await writeState(database, { [`announced.${eventId}`]: new Date().toISOString() });
      sent++;
    }
    return sent;
  });
}
