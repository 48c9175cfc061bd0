import { relative } from 'node:path';
import type { Command } from 'commander';
import { EXAMPLE_AGENT, seedDemo } from '../../evals/demo/seed.ts';
import { DEMO_PROMPT, demoSource } from '../../evals/demo/traces.ts';
import { discover } from '../../insights/discover.ts';
import { listPatterns } from '../../insights/patterns/index.ts';
import { NO_MODEL } from '../../insights/topics/model.ts';
import { type Config, toConfig } from '../../lib/config/schema.ts';
import { openStore } from '../../lib/store/open.ts';
import { ingest } from '../../pipeline/embedded/ingest.ts';
import { OTLP_PORT } from '../../services/gateway/gateway.ts';
import { type Context, handle } from '../context.ts';
import type { ExitStatus } from '../failure.ts';
import { parsedBy, port } from '../options.ts';
import { patternTable } from '../pattern-report.ts';
import { runIngest } from './ingest.ts';
import { runServe } from './serve.ts';

/** Made-up traces stay out of the user's own store, unless `--data` says otherwise. */
const DEMO_FOLDER = '.goldpan-demo';
const PATTERNS_SHOWN = 5;

/** The demo ignores the user's config, which would change its results. */
function demoConfig(): Config {
  return toConfig({
    contamination: { corpus: [relative('.', DEMO_PROMPT)] },
    topics: { model: NO_MODEL },
    workbench: { targets: { 'example-agent': { module: EXAMPLE_AGENT } } },
  });
}

async function fill(context: Context): Promise<ExitStatus> {
  const store = await openStore({ dataFolder: context.dataFolder });
  try {
    const config = await context.config();
    await seedDemo(store, config, ingest);
    const status = await runIngest({ ...context, store: async () => store }, [demoSource()], {});
    await discover(store, config, { name: NO_MODEL });
    if (!context.json) {
      const { patterns } = await listPatterns(store, { limit: PATTERNS_SHOWN });
      console.log(`\nHow the made-up agent fails:\n\n${patternTable(patterns)}\n`);
    }
    return status;
  } finally {
    await store.close();
  }
}

export function define(command: Command): void {
  command
    .option('--serve', 'then serve the workbench until stopped')
    .option('--port <port>', 'its port; 0 takes a free one', parsedBy(port), OTLP_PORT)
    .hook('preAction', () => {
      if (command.parent?.getOptionValueSource('data') === 'default')
        command.parent.setOptionValue('data', DEMO_FOLDER);
    });

  handle<{ serve?: boolean; port: number }>(command, async ({ context: given, options }) => {
    // Made-up traces must never reach a cluster, nor raise an alarm.
    Object.assign(process.env, { CLICKHOUSE_URL: '', KAFKA_BROKERS: '', GOLDPAN_WEBHOOK_URL: '' });
    const context = { ...given, config: async () => demoConfig() };
    if (!options.serve) {
      const status = await fill(context);
      console.error('Add --serve to look at the result in the workbench.');
      return status;
    }
    // Standard output holds one JSON value, which here is the address.
    const status = await fill(context.json ? { ...context, print() {} } : context);
    process.env.GOLDPAN_LOG_LEVEL ||= 'warn';
    await runServe(context, { port: options.port });
    return status;
  });
}
