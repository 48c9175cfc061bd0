// Each stage works off the backlog that the one before it left, and a bare relay copies that same topic.

import { packagePath } from '../lib/domain/package.ts';
import { createClient, PARTITIONER } from '../lib/kafka/client.ts';
import { CHECKED, DEDUPED, FILTERED, RAW, SAMPLED, SPANS } from '../lib/kafka/topics.ts';
import { type Cluster, SERVERS, withCluster } from './kafka/cluster.ts';
import { makeRequests } from './otlp/requests.ts';
import type { Benchmark } from './support/benchmark.ts';
import { type Cell, figure, printTable } from './support/report.ts';
import { inRequests, send } from './support/send.ts';
import { type Program, whileRunning } from './support/servers.ts';
import { secondsOf, until } from './support/timing.ts';
import { type BenchTrace, benchTraces } from './support/traces.ts';

const AFTER_THE_SAMPLER = { privacy: SAMPLED, dedup: FILTERED, contamination: DEDUPED, sink: CHECKED };

/** Uncompressed, as a client with its defaults would write them. */
async function produce({ bus, settings }: Cluster, traces: Iterable<BenchTrace>): Promise<void> {
  const producer = createClient(settings).producer({ createPartitioner: PARTITIONER });
  const { encode } = await bus.wire(RAW);
  await producer.connect();
  for (const group of inRequests(traces)) {
    const messages = group.map((trace) => ({
      key: trace.trace_id,
      value: encode({ payload: Buffer.from(JSON.stringify(trace)) }),
    }));
    await producer.send({ topic: bus.fullName(RAW.name), messages });
  }
  await producer.disconnect();
}

export const benchmark: Benchmark = ({ folder, seed, sized, report }) =>
  withCluster(folder, async (cluster) => {
    const { bus, settings, service } = cluster;
    const count = sized(20_000);

    async function rateOf(program: Program, group: string, topic: string): Promise<number> {
      const isDrained = async (): Promise<boolean> =>
        (await bus.admin.positions(group, [topic])).every(({ committed, end }) => committed >= end);
      return count / (await whileRunning(folder, program, () => secondsOf(() => until(isDrained))));
    }

    const rows: Cell[][] = [];
    async function compare(stage: string, { name }: { name: string }): Promise<[ours: number, relay: number]> {
      const [topic, copy] = [bus.fullName(name), `relayed.${name}`];
      await bus.admin.ensureTopics([copy], { partitions: 6 });
      const script = packagePath('bench/kafka/relay.mjs');
      const command = () => [
        process.execPath,
        script,
        `${settings.brokers}`,
        topic,
        copy,
        name === RAW.name ? 'None' : 'LZ4',
      ];
      const relay = await rateOf({ command, ready: 'Ready.' }, copy, topic);
      const ours = await rateOf(service(stage), bus.fullName(stage), topic);
      rows.push([stage, name, relay, ours, ours / relay]);
      return [ours, relay];
    }

    await produce(cluster, benchTraces(count, seed));
    const [sampler, relay] = await compare('sampler', RAW);
    for (const [stage, topic] of Object.entries(AFTER_THE_SAMPLER)) await compare(stage, topic);

    const spans = makeRequests(count, seed + 1);
    const gateway =
      count / (await whileRunning(folder, service('gateway'), ({ url }) => secondsOf(() => send([url], spans))));
    const [, spansRelay] = await compare('assembler', SPANS);
    rows.push(['gateway, from OTLP', SPANS.name, spansRelay, gateway, gateway / spansRelay]);

    printTable(['Stage', 'Topic', 'Relay, traces/s', 'Stage, traces/s', "Share of the relay's rate"], rows);
    console.log(
      'After the sampler, nine traces in ten are only their facts. The gateway is beside the topic that it writes.\n',
    );
    report({
      work: 'Sampler on Kafka',
      peer: `A bare relay, ${figure(relay)} traces/s`,
      goldpan: `${figure(sampler)} traces/s`,
      value: sampler / relay,
      unit: 'of its rate',
      target: { atLeast: 0.5 },
      method:
        `Both read the same ${figure(count)} distinct traces and wait for the same acknowledgements, timed from joining ` +
        `the group to the last commit. The relay forwards the bytes. The sampler archives them all and forwards a tenth ` +
        `whole. With ${SERVERS}.`,
    });
  });
