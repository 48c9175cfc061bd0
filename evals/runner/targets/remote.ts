import { isObject, tryJson } from '../../../lib/domain/json.ts';
import { tryExactJson } from '../../../lib/formats/files/json.ts';
import { CallError, withRetries } from '../../../lib/http/post.ts';
import { agentTarget } from './agent.ts';
import type { Limits, Target } from './target.ts';
import type { ToolServer } from './tool-server.ts';

interface Channel {
  readonly description: string;
  /** One JSON value out, and the text that came back. */
  exchange(body: object): Promise<string>;
  close?(): void;
}

/** An agent in another process. Its tool calls come back over HTTP, also those that its case does not foresee. */
export function remoteTarget({ description, exchange, close }: Channel, limits: Limits): Target {
  let server: Promise<ToolServer> | undefined;
  const toolServer = (): Promise<ToolServer> =>
    (server ??= import('./tool-server.ts').then(({ startToolServer }) => startToolServer()));

  // The greeting holds nothing of any case, so an agent that does not know it has nothing to act on.
  async function greet(): Promise<unknown> {
    try {
      return tryJson(await exchange({ type: 'hello', protocol: 1 }));
    } catch (error) {
      if (error instanceof CallError && error.rejected) return undefined;
      throw error;
    }
  }

  async function isMocked(): Promise<boolean> {
    const reply = await withRetries(limits.retries, greet);
    return isObject(reply) && reply.uses_goldpan_mocks === true;
  }

  return agentTarget(
    {
      description,
      isMocked,
      prepare: toolServer,
      async send(request, callTool) {
        const ask = (tool_url: string): Promise<string> => exchange({ ...request, tool_url });
        const said = await (await toolServer()).during(callTool, ask);
        if (said.trim() === '') throw new CallError('the agent replied with nothing');
        const value = tryExactJson(said);
        return isObject(value) ? value : said.trim();
      },
      async close() {
        close?.();
        await (await server)?.close();
      },
    },
    limits,
  );
}
