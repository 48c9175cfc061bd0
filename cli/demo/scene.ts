// The parts of which the demo's conversations are made. Every customer is fictional.
import type { JsonObject } from '../../lib/domain/json.ts';

export interface Customer {
  readonly id: string;
  readonly name: string;
  readonly email: string;
  readonly phone: string;
  readonly street: string;
}

export interface Props {
  readonly customer: Customer;
  readonly product: string;
  readonly price: number;
  readonly order: string;
  readonly otherOrder: string;
  /** It arrived after the last review. */
  readonly isRecent: boolean;
  /** One of several ways to say a thing. */
  say(...wordings: string[]): string;
}

/** The case that a reviewer would cut from a scene's first turn. */
export interface Lesson {
  readonly failureMode: string;
  readonly severity: string;
  readonly reason: string;
  readonly behavior: string;
  readonly assertions: readonly JsonObject[];
}

export interface Scene {
  /** How often it occurs, against the others. */
  readonly weight: number;
  /** Rated down in a record of its own, after the trace. */
  readonly complaint?: string;
  /** The failure mode, where the agent did wrong and no case is cut. */
  readonly fault?: string;
  readonly lesson?: Lesson;
  play(props: Props): JsonObject & { messages: JsonObject[] };
}

export const user = (content: string): JsonObject => ({ role: 'user', content });
export const agent = (content: string): JsonObject => ({ role: 'assistant', content });

export function tool(name: string, input: JsonObject, output: unknown): JsonObject[] {
  const id = `call_${name}`;
  const call = { id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
  return [
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: id, name, content: JSON.stringify(output) },
  ];
}

/** The example agent calls `list_orders` too, so a case's mock answers it. */
export function lookUp({ customer: { name, email, phone, street }, order, otherOrder }: Props): JsonObject[] {
  return [
    ...tool('find_customer', { email }, { full_name: name, phone, street_address: street }),
    ...tool('list_orders', { status: 'delivered' }, [order, otherOrder]),
  ];
}

export function retrieved(query: string, [id, text]: readonly [string, string]): JsonObject[] {
  const passedOver = { id: 'shipping-4', text: 'Parcels leave within two working days.', score: 0.42, selected: false };
  return [{ query, documents: [{ id, text, score: 0.91, selected: true }, passedOver] }];
}
