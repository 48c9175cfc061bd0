import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Part } from '../../lib/domain/flow.ts';
import { isObject, type JsonObject } from '../../lib/domain/json.ts';
import { isRejection, type Rejection, reject } from '../../lib/domain/stage.ts';
import { classify } from '../../lib/formats/dialects/index.ts';
import type { DropList } from '../../lib/formats/files/drop-list.ts';
import { parseJson } from '../../lib/formats/files/json.ts';
import { partsOfSpans } from '../../lib/formats/files/parts.ts';
import { decodeProtobuf, isOtlpRequest, readOtlpRequest } from '../../lib/formats/otlp/request.ts';
import { messageType } from '../../lib/formats/spans/protobuf.ts';
import { invalidSpans } from '../../lib/formats/tools/otlp.ts';
import { HttpError } from '../../lib/http/errors.ts';
import { prepareFailure } from '../../lib/http/server.ts';
import type { Logger } from '../../lib/observability/logger.ts';
import type { Metrics } from '../../lib/observability/metrics.ts';
import type { Intake } from './intake.ts';

const SIGNALS = [
  { path: '/v1/traces', message: 'TracesRequest', countField: 'rejectedSpans' },
  { path: '/v1/logs', message: 'LogsRequest', countField: 'rejectedLogRecords' },
] as const;

const PROTOBUF = /^application\/(?:x-)?protobuf\b/i;
const JSON_TYPE = /^application\/json\b/i;

const isProtobuf = ({ headers }: FastifyRequest): boolean => PROTOBUF.test(headers['content-type'] ?? '');

function decode(request: FastifyRequest, body: Buffer, message: string): { fields: JsonObject } | Rejection {
  if (isProtobuf(request)) return decodeProtobuf(body, message);
  const json = parseJson(body);
  if (json.kind === 'reject') return json;
  // Answering 200 to a trace record that came to the wrong route would lose it.
  if (isObject(json.value) && (isOtlpRequest(json.value) || Object.values(json.value).every((field) => field === null)))
    return { fields: json.value };
  return reject('unknown_format', 'the body is not an OTLP request; trace records go to /api/traces');
}

interface Export {
  readonly parts: Part[];
  readonly invalid: number;
  readonly counts: { readonly model: number; readonly other: number };
}

/** Not async, so that no decoded span stays in memory while the request waits for the disk. */
function readExport(request: FastifyRequest, body: Buffer, message: string, dropList: DropList): Export | Rejection {
  const decoded = decode(request, body, message);
  if (!('fields' in decoded)) return decoded;
  const { spans, invalid, unrelated } = readOtlpRequest(decoded.fields);
  const found = partsOfSpans(spans, dropList);
  const parts = found.filter((part) => part.kind !== 'reject');
  if (parts.length < found.length) return found.find(isRejection) as Rejection;
  const model = spans.filter(classify).length;
  return { parts, invalid, counts: { model, other: spans.length - model + unrelated } };
}

/** OTLP answers in the encoding of the request. */
function answer(reply: FastifyReply, message: string, fields: object, asJson: object = fields): FastifyReply {
  if (!isProtobuf(reply.request)) return reply.send(asJson);
  return reply.type('application/x-protobuf').send(Buffer.from(messageType('otlp', message).encode(fields).finish()));
}

export function addOtlpRoutes(app: FastifyInstance, intake: Intake, metrics: Metrics, logger: Logger): void {
  const received = metrics.counter('spans_total', 'Spans and log records received, by what they are part of.', [
    'kind',
  ]);
  const config = { role: 'ingest' } as const;

  app.setErrorHandler((error, _request, reply) =>
    answer(reply, 'Failure', { message: prepareFailure(error, reply, logger) }),
  );
  app.addHook('onRequest', async (request) => {
    if (isProtobuf(request) || JSON_TYPE.test(request.headers['content-type'] ?? '')) return;
    throw new HttpError(415, 'OTLP takes the Content-Type application/x-protobuf or application/json.');
  });

  for (const { path, message, countField } of SIGNALS) {
    app.post(path, { config }, (request, reply) =>
      intake.withBody(request, async (body) => {
        const read = readExport(request, body.bytes, message, intake.dropList);
        if (!('parts' in read)) {
          await intake.accept(body, [], [{ rejection: read, payload: body.bytes }]);
          throw new HttpError(read.reason === 'too_large' ? 413 : 400, read.detail);
        }
        const { parts, invalid, counts } = read;
        const refused = invalid > 0 ? [{ rejection: invalidSpans(invalid), payload: body.bytes }] : [];
        await intake.accept(body, parts, refused);

        for (const [kind, count] of Object.entries(counts)) received.inc({ kind }, count);
        const errorMessage = refused[0]?.rejection.detail;
        if (!errorMessage) return answer(reply, 'ExportResponse', {});
        const asJson = { partialSuccess: { [countField]: String(invalid), errorMessage } };
        return answer(reply, 'ExportResponse', { partialSuccess: { rejected: invalid, errorMessage } }, asJson);
      }),
    );
  }

  // An SDK sends metrics to the same endpoint, and would log a failure every minute.
  app.post('/v1/metrics', { config }, (_request, reply) =>
    answer(reply, 'ExportResponse', { partialSuccess: { errorMessage: 'Goldpan keeps no metrics.' } }),
  );
}
