import { z } from 'zod';
import { listOf } from '../domain/fields.ts';

export const serverConfig = z.strictObject({
  host: z
    .string()
    .min(1)
    .default('127.0.0.1')
    .describe('The address to listen on. Any but a loopback address needs `GOLDPAN_TOKENS`. `--host` replaces it.'),
  allowed_hosts: listOf(z.string().min(1).toLowerCase())
    .default([])
    .describe('Further names that `Host` and `Origin` may hold, such as that of a proxy in front.'),
});

export type ServerConfig = z.output<typeof serverConfig>;
