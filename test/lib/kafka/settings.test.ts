import { expect, test } from 'vitest';
import { readKafkaSettings } from '../../../lib/kafka/settings.ts';
import { project } from '../../support/cli.ts';

const BASE = { KAFKA_BROKERS: 'a:9092, b:9092', SCHEMA_REGISTRY_URL: 'https://me:p%40ss@registry.test/api/' };

test('credentials come out of the address, and a blank variable is unset', () => {
  expect(readKafkaSettings({ ...BASE, KAFKA_TLS: ' ', KAFKA_SASL_USERNAME: '' })).toEqual({
    brokers: ['a:9092', 'b:9092'],
    prefix: 'goldpan',
    sessionTimeoutMs: 30_000,
    registry: { url: 'https://registry.test/api', credentials: { username: 'me', password: 'p@ss' } },
  });
});

test.for([
  [{ KAFKA_BROKERS: 'kafka://me:hunter2@a' }, 'KAFKA_BROKERS: must be host:port'],
  [{ SCHEMA_REGISTRY_URL: '' }, 'SCHEMA_REGISTRY_URL: must be set'],
  [{ SCHEMA_REGISTRY_URL: 'me:hunter2@registry' }, 'must be an http:// or https:// address'],
  [{ KAFKA_SASL_PASSWORD: 'hunter2' }, 'Set both KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD'],
  [{ KAFKA_SASL_MECHANISM: 'gssapi' }, 'must be one of plain, scram-sha-256, scram-sha-512'],
  [{ KAFKA_TLS_CA: 'no-such.pem' }, 'KAFKA_TLS_CA: names a file that cannot be read'],
])('%o is refused by name, without its value', ([change, message]) => {
  expect(() => readKafkaSettings({ ...BASE, ...change })).toThrow(message);
  expect(() => readKafkaSettings({ ...BASE, ...change })).not.toThrow('hunter2');
});

test.for([
  [['setup'], 'set CLICKHOUSE_URL'],
  [['service', 'sink'], 'KAFKA_BROKERS: must be set'],
  [['service', 'sink', '--success-rate', '1'], 'Give --success-rate to the sampler'],
  [['service', 'nothing'], 'sampler'],
])('without a cluster, %s says what to change', async ([args, message]) => {
  expect(await project().run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
