import { Argument, type Command } from 'commander';
import type { Config } from '../../lib/config/schema.ts';
import { OutageError, UsageError } from '../../lib/domain/errors.ts';
import { fraction } from '../../lib/domain/fields.ts';
import { createServer } from '../../lib/http/server.ts';
import { createLogger, loggable } from '../../lib/observability/logger.ts';
import { runService } from '../../pipeline/cluster/service-process.ts';
import { handle } from '../context.ts';
import { EXIT } from '../failure.ts';
import { collect, parsedBy, port } from '../options.ts';
import { SERVICES } from '../services.ts';
import { stopOnSignal } from '../signals.ts';

interface Options {
  readonly host?: string;
  readonly port?: number;
  readonly successRate?: number;
  readonly corpus?: string[];
}

function withOptions(name: string, config: Config, { successRate, corpus }: Options): Config {
  if (successRate !== undefined && name !== 'sampler') throw new UsageError('Give --success-rate to the sampler.');
  if (corpus && name !== 'contamination') throw new UsageError('Give --corpus to the contamination service.');
  return {
    ...config,
    successRate,
    contamination: { ...config.contamination, corpus: corpus ?? config.contamination.corpus },
  };
}

export function define(command: Command): void {
  command
    .addArgument(new Argument('<name>', 'the service to run').choices(Object.keys(SERVICES)))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1); any other needs GOLDPAN_TOKENS')
    .option(
      '--port <port>',
      'the port (default: 4318 for the gateway, or else a free one, which is logged)',
      parsedBy(port),
    )
    .option('--success-rate <rate>', 'sampler: share of success and unknown traces to keep', parsedBy(fraction))
    .option('--corpus <path>', 'contamination: prompts and documents to check against; repeatable', collect);

  handle<Options, [string]>(command, async ({ context, options, args: [name] }) => {
    const logger = createLogger(name);
    const stop = stopOnSignal(logger);
    const config = withOptions(name, await context.config(), options);
    const { service } = await (SERVICES[name] as (typeof SERVICES)[string])();
    const address = { host: options.host ?? config.server.host, port: options.port ?? service.port ?? 0 };
    try {
      await runService(service, {
        name,
        config,
        dataFolder: context.dataFolder,
        logger,
        app: createServer({ ...config.server, host: address.host }, logger),
        address,
        stop,
      });
      return EXIT.fine;
    } catch (error) {
      const { message, stack } = loggable(error);
      logger.fatal(error instanceof UsageError || error instanceof OutageError ? {} : { stack }, message);
      if (context.json) context.print({ error: message }, () => message);
      return error instanceof UsageError ? EXIT.refused : EXIT.outage;
    }
  });
}
