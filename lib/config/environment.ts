import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import { UsageError } from '../domain/errors.ts';

/** An HTTP address with its credentials taken out, so that messages can name it. */
export const serverUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
  .transform((text) => {
    const { origin, pathname, username, password } = new URL(text);
    const url = origin + pathname.replace(/\/+$/, '');
    return { url, username: percentDecode(username), password: percentDecode(password) };
  });

/** A blank variable counts as unset. No message quotes a value, since it may be a password. */
export function readEnvironment<Shape extends z.ZodRawShape>(
  schema: z.ZodObject<Shape>,
  environment: NodeJS.ProcessEnv,
): z.output<z.ZodObject<Shape>> {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(environment).filter(([, text]) => text?.trim())));
  if (parsed.success) return parsed.data;
  throw new UsageError(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`).join(' '));
}

export const usesKafka = (): boolean => Boolean(process.env.KAFKA_BROKERS?.trim());

export const usesClickHouseServer = (): boolean => Boolean(process.env.CLICKHOUSE_URL?.trim());

/** A cluster's store is a server, whether or not its address is set. */
export const storeIsOnServer = (): boolean => usesClickHouseServer() || usesKafka();
