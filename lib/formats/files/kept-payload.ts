import type { Part } from '../../domain/flow.ts';
import type { Rejection } from '../../domain/reasons.ts';
import { decodeProtobuf } from '../otlp/decode.ts';
import { readOtlpRequest } from '../otlp/request.ts';
import type { DropList } from './drop-list.ts';
import { parseJson } from './json.ts';
import { partsOfSpans, toParts } from './parts.ts';

/** The route that a body came by is not kept. Read as the other signal, it fails or holds no span. */
const OTLP_REQUESTS = ['TracesRequest', 'LogsRequest'];

function readProtobuf(payload: Uint8Array, message: string, dropList: DropList): (Part | Rejection)[] {
  const request = decodeProtobuf(payload, message);
  if (!('fields' in request)) return [];
  const { spans, invalid } = readOtlpRequest(request.fields);
  return invalid > 0 ? [] : partsOfSpans(spans, dropList);
}

/** The parts of a rejected payload, in any format that a file or a route takes. None unless all of it can be read. */
export function readKeptPayload(payload: Uint8Array, dropList: DropList): Part[] {
  const json = parseJson(payload);
  const found =
    json.kind === 'json'
      ? toParts(json.value, payload, dropList)
      : OTLP_REQUESTS.flatMap((message) => readProtobuf(payload, message, dropList));
  return found.every((part) => part.kind !== 'reject') ? found : [];
}
