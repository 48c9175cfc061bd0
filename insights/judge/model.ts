// The one way to the model under `judge` in the config. Every request is booked against the daily budget first.
import { Mutex } from 'async-mutex';
import { createSecretScrubber, productionJudgeKey } from '../../evals/runner/credentials.ts';
import type { Config } from '../../lib/config/schema.ts';
import { type ChatReply, createChatClient } from '../../lib/http/chat.ts';
import { createJsonAsker, type JsonAsker, refusesSchemas } from '../../lib/http/evidence.ts';
import { CallError } from '../../lib/http/post.ts';
import { bookRequest } from '../../lib/store/insights/judge-budget.ts';
import type { Store } from '../../lib/store/open.ts';
import { configForStore } from '../../lib/store/policy.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';

export class BudgetSpentError extends Error {}

/** No other trace would fare better: the server is down, busy or out of credit, or the key or address is wrong. */
export function isEndpointFault({ fault }: CallError): boolean {
  if (typeof fault !== 'number') return fault === 'unreachable';
  return fault < 400 || [401, 402, 403, 404, 405, 407, 429, 502, 503, 529].includes(fault);
}

export function isTooLong({ fault, rejected, said }: CallError): boolean {
  return fault === 413 || (rejected && /context.(length|size|window)|too (long|many tokens)|token count/i.test(said));
}

/** The server turned the request away before any model read it. */
function wasTurnedAway(error: unknown): boolean {
  return error instanceof CallError && (isEndpointFault(error) || isTooLong(error) || refusesSchemas(error));
}

export interface Model {
  /** Throws `BudgetSpentError` in place of a request that the budget does not allow. */
  readonly ask: JsonAsker;
  /** Makes the model's words fit to store: one line, filtered, and at most `length` characters. */
  storable(text: string, length: number): Promise<string>;
}

/** Text is cut after the filter, since half an address would no longer be recognised. This only bounds its work. */
const LONGEST_FILTERED = 10_000;

/** Undefined unless a model is configured. It may spend until the day's requests reach `budget`. */
export function openModel(store: Store, config: Config, budget: number, stop?: AbortSignal): Model | undefined {
  const { base_url, model, parameters, timeout_seconds, retries } = config.judge;
  if (!base_url || !model) return undefined;
  // Otherwise several requests could book the last one together, and all give it up.
  const booking = new Mutex();
  const scrub = createSecretScrubber();

  async function meter(send: () => Promise<ChatReply>): Promise<ChatReply> {
    const takeBack = await booking.runExclusive(() => bookRequest(store.database, budget));
    if (!takeBack) throw new BudgetSpentError();
    try {
      return await send();
    } catch (error) {
      if (wasTurnedAway(error)) await takeBack();
      throw error;
    }
  }

  const client = createChatClient({
    baseUrl: base_url,
    model,
    apiKey: productionJudgeKey(),
    parameters,
    timeoutMs: timeout_seconds * 1000,
    retries,
    stop,
    meter,
  });

  async function storable(text: string, length: number): Promise<string> {
    const filter = await filterOf((await configForStore(store, config)).privacy, store)();
    const line = scrub(text)
      .slice(0, LONGEST_FILTERED)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    const filtered = String(filter.filterValue(line).value);
    return filtered.length > length ? `${filtered.slice(0, length - 1).toWellFormed()}…` : filtered;
  }

  return { ask: createJsonAsker(client), storable };
}
