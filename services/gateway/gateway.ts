import type { FastifyInstance } from 'fastify';
import type { GatewayConfig } from '../../lib/config/pipeline.ts';
import type { RecordPart, SpansPart } from '../../lib/domain/flow.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import type { RejectedRecord, StageObserver } from '../../lib/domain/stage.ts';
import { forward } from '../../lib/domain/stage.ts';
import { createDropList } from '../../lib/formats/files/drop-list.ts';
import type { Logger } from '../../lib/observability/logger.ts';
import type { Metrics } from '../../lib/observability/metrics.ts';
import { sumOf } from '../../lib/statistics/sum.ts';
import { createBodyReader } from './body.ts';
import { groupCommit } from './group-commit.ts';
import type { Intake } from './intake.ts';
import { addOtlpRoutes } from './otlp-routes.ts';
import { addRecordRoutes } from './record-routes.ts';

export const OTLP_PORT = 4318;

/** The objects that describe a part, which outweigh a tiny one many times. */
const BYTES_AROUND_A_PART = 512;

/** Where the gateway sends what it has read. Each resolves once its input is durable, or throws an `OutageError`. */
export interface Destination {
  records(parts: RecordPart[]): Promise<unknown>;
  spans(parts: SpansPart[]): Promise<unknown>;
  rejected(records: RejectedRecord[]): Promise<unknown>;
}

interface GatewayDependencies {
  readonly destination: Destination;
  readonly logger: Logger;
  readonly metrics: Metrics;
  readonly observe: StageObserver;
}

/** Adds the routes through which agents send traces and feedback. */
export function addGateway(app: FastifyInstance, config: GatewayConfig, dependencies: GatewayDependencies): void {
  const { destination, logger, metrics, observe } = dependencies;
  const responses = metrics.counter('gateway_responses_total', 'Answers of the gateway.', ['route', 'status']);
  const dropList = createDropList(config.drop);
  const sendRecords = groupCommit(destination.records);
  // Spans pass one stage only, so a second write would wait for the first, and make the groups smaller.
  const sendSpans = groupCommit(destination.spans, 1);
  const sendRejected = groupCommit(destination.rejected);

  const intake: Intake = {
    dropList,
    withBody: createBodyReader(config.pending_megabytes * MEGABYTE),
    async accept(body, parts, refused) {
      body.growTo(sumOf([...parts, ...refused], ({ payload }) => payload.length + BYTES_AROUND_A_PART));
      const started = performance.now();
      await Promise.all([
        sendRecords(parts.filter((part) => part.kind !== 'spans')),
        sendSpans(parts.filter((part) => part.kind === 'spans')),
        sendRejected(
          refused.map(({ rejection, payload }) => ({
            stage: 'input',
            rejection,
            payload: dropList.fromPayload(payload),
            original: payload,
          })),
        ),
      ]);
      const outcomes = [...parts.map(forward), ...refused.map(({ rejection }) => rejection)];
      observe({ stage: 'gateway', outcomes, seconds: (performance.now() - started) / 1000 });
    },
  };

  app.register(async (gateway) => {
    // The routes read their bodies as streams, to count them once decompressed.
    gateway.removeAllContentTypeParsers();
    gateway.addContentTypeParser('*', (_request, _body, done) => done(null));
    gateway.addHook('onResponse', async (request, reply) => {
      responses.inc({ route: request.routeOptions.url, status: reply.statusCode });
    });
    addRecordRoutes(gateway, intake);
    gateway.register(async (otlp) => addOtlpRoutes(otlp, intake, metrics, logger));
  });
}
