// The peer: kafkajs alone, copying one topic to another with the acknowledgements that a stage waits for.
import kafkajs from 'kafkajs';
import { decompressFrame } from 'lz4-napi';
import { LZ4_WRITER } from '../../dist/lib/kafka/codecs.js';

const [broker, from, to, format] = process.argv.slice(2);
const compression = kafkajs.CompressionTypes[format];
kafkajs.CompressionCodecs[kafkajs.CompressionTypes.LZ4] = () => ({ ...LZ4_WRITER, decompress: decompressFrame });

const kafka = new kafkajs.Kafka({ brokers: [broker], logLevel: kafkajs.logLevel.ERROR });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
const consumer = kafka.consumer({ groupId: to, maxBytesPerPartition: 4 << 20, maxBytes: 16 << 20 });
consumer.on(consumer.events.GROUP_JOIN, () => console.log('Ready.'));
await Promise.all([producer.connect(), consumer.connect()]);
await consumer.subscribe({ topic: from, fromBeginning: true });
await consumer.run({
  eachBatch: ({ batch }) =>
    producer.send({
      topic: to,
      acks: -1,
      compression,
      messages: batch.messages.map(({ key, value }) => ({ key, value })),
    }),
});
