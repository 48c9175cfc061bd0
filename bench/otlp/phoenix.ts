import { join } from 'node:path';
import { packagePath } from '../../lib/domain/package.ts';
import { pythonWith } from '../support/peers.ts';
import { send } from '../support/send.ts';
import { type Program, whileRunning } from '../support/servers.ts';
import { secondsOf, until } from '../support/timing.ts';
import type { OtlpTraffic } from './requests.ts';

const VERSION = '20.26.1';
export const PHOENIX = `Arize Phoenix ${VERSION}`;
/** The version in Phoenix's own image. It does not start with 1.46. */
const SDK = 'opentelemetry-sdk==1.45.0';

/** Seldom, because Phoenix answers on the thread that stores the spans. */
const POLL_MS = 1000;

const SETTINGS = {
  PHOENIX_HOST: '127.0.0.1',
  PHOENIX_TELEMETRY_ENABLED: 'false',
  PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
  PHOENIX_DISABLE_AGENT_ASSISTANT: 'true',
  PHOENIX_ENABLE_MCP_SERVER: 'false',
  // Room for the whole burst, so that no request is refused and sent again.
  PHOENIX_MAX_SPANS_QUEUE_SIZE: '1000000',
};

async function storedSpans(url: string): Promise<number> {
  const body = JSON.stringify({ query: '{ projects { edges { node { recordCount } } } }' });
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  const { data } = (await response.json()) as { data: { projects: { edges: { node: { recordCount: number } }[] } } };
  return data.projects.edges.reduce((sum, { node }) => sum + node.recordCount, 0);
}

export async function timePhoenix(folder: string, traffic: OtlpTraffic): Promise<number> {
  const python = await pythonWith([`arize-phoenix==${VERSION}`, SDK]);
  const phoenix: Program = {
    command: () => [python, packagePath('bench/otlp/phoenix_server.py'), 'serve'],
    env: (port) => ({ ...SETTINGS, PHOENIX_PORT: port, PHOENIX_WORKING_DIR: join(folder, 'phoenix') }),
    ready: 'Uvicorn running',
  };
  return whileRunning(folder, phoenix, async ({ url }) => {
    await storedSpans(url);
    return secondsOf(async () => {
      await send([url], traffic);
      await until(async () => (await storedSpans(url)) >= traffic.spans, POLL_MS);
    });
  });
}
