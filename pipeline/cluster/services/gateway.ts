import { RAW, REFUSED, SPANS } from '../../../lib/kafka/topics.ts';
import { addGateway, type Destination, OTLP_PORT } from '../../../services/gateway/gateway.ts';
import { createStageObserver } from '../../stage-observer.ts';
import type { Service } from '../service.ts';

const PROBE_MS = 5000;

/** It needs Kafka alone, so agents go on sending while ClickHouse is away. */
export const service: Service = {
  port: OTLP_PORT,

  routes(app, { bus, config, logger, metrics }) {
    const destination: Destination = {
      records: (parts) => bus.publish(RAW, parts),
      spans: (parts) => bus.publish(SPANS, parts),
      rejected: (records) => bus.publish(REFUSED, records),
    };
    addGateway(app, config.gateway, {
      destination,
      logger,
      metrics,
      observe: createStageObserver(metrics, ['gateway']),
    });
  },

  async run({ bus, outages, setReady }) {
    const probe = (): Promise<void> => bus.requireTopics([RAW, SPANS, REFUSED]);
    await outages.waitOut('kafka', probe);
    await outages.waitOut('registry', () => Promise.all([bus.wire(RAW), bus.wire(SPANS), bus.wire(REFUSED)]));
    setReady(true);
    await outages.every(PROBE_MS, 'kafka', probe);
  },
};
