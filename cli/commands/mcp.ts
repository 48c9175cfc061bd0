import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { createLogger, loggable } from '../../lib/observability/logger.ts';
import { handle } from '../context.ts';
import { createMcpServer } from '../mcp/server.ts';
import { lendStore } from '../mcp/store.ts';
import { stopOnSignal } from '../shutdown.ts';

export function define(command: Command): void {
  handle(command, async ({ context }) => {
    // Read once, so that a coding agent cannot give itself a target by editing the file.
    const config = await context.config();
    const logger = createLogger('mcp');
    const withStore = lendStore(context.openStore);
    const connection = serveStdio(() => createMcpServer(config, withStore, logger), {
      onerror: (error) => logger.warn({ cause: loggable(error).message }, 'A message could not be handled.'),
    });
    const stop = stopOnSignal(logger);
    for (const event of ['end', 'close']) process.stdin.once(event, () => stop.abort('the client left'));
    await once(stop.signal, 'abort');
    await connection.close();
  });
}
