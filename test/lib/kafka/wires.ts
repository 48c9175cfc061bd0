import avro from 'avsc';
import { WRITER_OPTIONS } from '../../../lib/kafka/avro.ts';
import { openWire } from '../../../lib/kafka/wire.ts';
import { readPart } from '../../../pipeline/cluster/unpack.ts';
import { framed } from '../../cluster/traffic.ts';

/** A topic's wire format over a list that stands in for the registry. The cluster tests use a real one. */
export async function wireOf(topic) {
  const schemas = [];
  const add = (schema) => (schemas.includes(schema) ? schemas.indexOf(schema) + 1 : schemas.push(schema));
  const registry = {
    lookups: 0,
    idOf: async (_subject, schema) => add(schema),
    async typeOf(id) {
      registry.lookups++;
      return schemas[id - 1] && avro.Type.forSchema(JSON.parse(schemas[id - 1]), { ...WRITER_OPTIONS });
    },
  };
  const wire = await openWire(registry, topic, 'subject');
  // As the runner does, it goes on to read what a topic left unread.
  const decode = async (messages) =>
    (await wire.decode(messages)).map((one) => (one.kind === 'unread' ? readPart(one) : one));
  return {
    ...wire,
    decode,
    registry,
    decodeOne: async (message) => (await decode([message]))[0],
    /** A message as a producer with this schema would write it. */
    written: (schema, value) => framed(add(JSON.stringify(schema)), avro.Type.forSchema(schema).toBuffer(value)),
    withBody: (schema, body) => framed(add(JSON.stringify(schema)), body),
  };
}
