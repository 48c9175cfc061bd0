import type { Part } from '../../lib/domain/flow.ts';
import type { Rejection } from '../../lib/domain/stage.ts';
import type { DropList } from '../../lib/formats/files/drop-list.ts';
import type { Body, BodyReader } from './body.ts';

export interface Refused {
  readonly rejection: Rejection;
  readonly payload: Uint8Array;
}

/** What the routes share. */
export interface Intake {
  readonly withBody: BodyReader;
  readonly dropList: DropList;
  /** Resolves once the parts are durable and what was refused is in the archive. */
  accept(body: Body, parts: readonly Part[], refused: readonly Refused[]): Promise<void>;
}
