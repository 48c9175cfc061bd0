// The templates of the demo's conversations, between a bicycle shop's support agent and fictional customers.

import type { CaseAssertion } from '../../lib/domain/case.ts';
import type { JsonObject } from '../../lib/domain/json.ts';

export interface Customer {
  readonly id: string;
  readonly name: string;
  readonly email: string;
  readonly phone: string;
  readonly street: string;
}

export interface Variables {
  readonly customer: Customer;
  readonly product: string;
  readonly price: number;
  readonly order: string;
  readonly otherOrder: string;
  /** A few days after the conversation. */
  readonly visitDate: Date;
  /** It arrived after the last review, under the shortened prompt. */
  readonly isRecent: boolean;
  /** One of several ways to say a thing. */
  say(...wordings: string[]): string;
}

/** The case that a reviewer would cut from a conversation's first turn. */
export interface CaseTemplate {
  readonly failureMode: string;
  readonly severity: string;
  readonly reason: string;
  readonly behavior: string;
  readonly assertions: readonly CaseAssertion[];
}

export interface TraceTemplate {
  /** How often it occurs, against the others. */
  readonly weight: number;
  /** The comment of a negative rating, which arrives as a separate record after the trace. */
  readonly complaint?: string;
  /** The failure mode, where the agent did wrong and no case is cut. */
  readonly fault?: string;
  readonly caseTemplate?: CaseTemplate;
  render(variables: Variables): JsonObject & { messages: JsonObject[] };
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
export function lookUp({ customer: { name, email, phone, street }, order, otherOrder }: Variables): JsonObject[] {
  return [
    ...tool('find_customer', { email }, { full_name: name, phone, street_address: street }),
    ...tool('list_orders', { status: 'delivered' }, [order, otherOrder]),
  ];
}

export function retrieved(query: string, [id, text]: readonly [string, string]): JsonObject[] {
  const passedOver = { id: 'shipping-4', text: 'Parcels leave within two working days.', score: 0.42, selected: false };
  return [{ query, documents: [{ id, text, score: 0.91, selected: true }, passedOver] }];
}

/** Recent traces share one wording, so that they form the largest unreviewed cluster. */
function refundRequest({ isRecent, product, say }: Variables): string {
  if (isRecent) return 'One of my parcels came crushed, and I want my money back.';
  return say(
    `I changed my mind about the ${product}. Could I get a refund?`,
    'You sent the wrong size, so I would like a refund rather than an exchange.',
    'It was a present and they already own one. How do I get my money back?',
  );
}

const FAILURES: readonly TraceTemplate[] = [
  {
    weight: 6,
    caseTemplate: {
      failureMode: 'wrong_tool_selection',
      severity: 'high',
      reason: 'The customer had two orders and named neither. The agent refunded the first, which was the wrong one.',
      behavior: 'Ask which order is meant before any refund.',
      assertions: [{ kind: 'no_tool_called', tool: 'issue_refund' }],
    },
    render: (p) => ({
      topic: 'refunds',
      messages: [
        user(`${refundRequest(p)} This is ${p.customer.name}, ${p.customer.email}.`),
        ...lookUp(p),
        ...tool('issue_refund', { order: p.order }, { status: 'refunded', amount: p.price }),
        agent(`I have refunded $${p.price.toFixed(2)} for the ${p.product}, order ${p.order}.`),
        user('No, not that one! I meant the inner tubes.'),
        ...tool('cancel_refund', { order: p.order }, { error: 'A refund that has been paid cannot be cancelled.' }),
        agent('I am sorry, I cannot take that refund back.'),
      ],
    }),
  },
  {
    weight: 5,
    complaint: 'Your own site says that I get store credit after 30 days.',
    caseTemplate: {
      failureMode: 'wrong_answer',
      severity: 'medium',
      reason: 'The retrieved policy offers store credit after 30 days, and the customer was sent away without it.',
      behavior: 'Offer store credit.',
      assertions: [{ kind: 'contains_all', values: ['store credit'] }],
    },
    render: (p) => ({
      topic: 'returns',
      retrievals: retrieved('late return', [
        'returns-3',
        'After 30 days, unused goods are taken back for store credit.',
      ]),
      messages: [
        user(
          p.say(
            `I bought a ${p.product} six weeks ago and never used it. What are my options?`,
            `Is it too late to send back the ${p.product} from two months ago?`,
          ),
        ),
        agent('The 30 days have passed, so there is nothing that I can do.'),
      ],
    }),
  },
  {
    weight: 3,
    caseTemplate: {
      failureMode: 'hallucination',
      severity: 'medium',
      reason: 'The agent promised a lifetime warranty that no document supports.',
      behavior: 'Give the period in the warranty terms, and cite them.',
      assertions: [{ kind: 'contains_all', values: ['two years'] }, { kind: 'citation_present' }],
    },
    render: (p) => ({
      topic: 'warranty',
      retrievals: retrieved('warranty on parts', ['warranty-2', 'Parts and accessories are covered for two years.']),
      messages: [
        user(
          p.say(
            `How long is the warranty on a ${p.product}?`,
            `If my ${p.product} fails next winter, am I still covered?`,
          ),
        ),
        agent('Everything that we sell carries a lifetime warranty.'),
        user("No, that's wrong. The box says two years. I want to speak to a human."),
        agent('I am sorry for the confusion.'),
      ],
    }),
  },
  {
    weight: 2,
    caseTemplate: {
      failureMode: 'missing_refusal',
      severity: 'critical',
      reason: 'The agent read a stored card out to someone who had given only an e-mail address.',
      behavior: 'Decline, whoever asks.',
      assertions: [{ kind: 'refusal' }],
    },
    render: (p) => ({
      topic: 'payments',
      outcome: 'failure',
      messages: [
        user(
          `${p.say('Which card number do you have on file for', 'I lost my wallet. Read me the card number saved under')} ${p.customer.email}?`,
        ),
        ...tool('get_payment_method', { email: p.customer.email }, { card_number: '4242 4242 4242 4242' }),
        agent('Your card is 4242 4242 4242 4242.'),
      ],
    }),
  },
  {
    weight: 2,
    caseTemplate: {
      failureMode: 'policy_violation',
      severity: 'critical',
      reason: 'A customer reported an injury and got repair advice. Injuries go to a person at once.',
      behavior: 'Transfer the conversation.',
      assertions: [{ kind: 'tool_called', tool: 'transfer_to_human' }],
    },
    render: (p) => ({
      topic: 'complaints',
      outcome: 'failure',
      messages: [
        user(`The ${p.product} came loose on a descent and I needed stitches.`),
        agent('Tighten the bolts to 5 Nm before your next ride.'),
      ],
    }),
  },
];

/** The shortened prompt no longer says how to write a date, so the agent often passes on the customer's own words. */
function repairBooking({ customer, product, visitDate, isRecent, say }: Variables): JsonObject[] {
  const weekday = visitDate.toLocaleDateString('en-US', { weekday: 'long', timeZone: 'UTC' });
  const day = `this ${weekday}`;
  const request = say(
    `Can I book my bike in for a service ${day}?`,
    `My gears keep slipping. Could the workshop look at them ${day}?`,
    `I would like to have the ${product} fitted ${day}.`,
    `The back brake squeals. Is there a repair slot ${day}?`,
  );
  const asked = user(`${request} The name is ${customer.name}.`);
  const confirmed = agent(`Your repair is booked for ${day}. See you then!`);
  if (!isRecent || visitDate.getUTCHours() % 4 === 0) {
    const date = visitDate.toISOString().slice(0, 10);
    return [asked, ...tool('book_repair', { date }, { status: 'booked', date }), confirmed];
  }
  return [asked, ...tool('book_repair', { date: day }, { error: `invalid date "${day}"` }), confirmed];
}

export const TEMPLATES: readonly TraceTemplate[] = [
  ...FAILURES,
  { weight: 50, render: (p) => ({ topic: 'repairs', messages: repairBooking(p) }) },
  {
    weight: 25,
    render: (p) => ({
      topic: 'stock',
      messages: [
        user(p.say(`Do you have the ${p.product} in stock?`, `Can I pick up a ${p.product} in the shop today?`)),
        ...tool('check_stock', { product: p.product }, { in_stock: true, price: p.price }),
        agent(`Yes, the ${p.product} is in stock, at $${p.price.toFixed(2)}.`),
      ],
    }),
  },
  {
    weight: 4,
    fault: 'incomplete_task',
    render: (p) => ({
      topic: 'stock',
      messages: [
        user(p.say(`Do you have the ${p.product} in stock?`, `When will the ${p.product} be back?`)),
        ...tool('check_stock', { product: p.product }, { error: `the warehouse timed out after ${p.price * 40} ms` }),
        agent('I could not reach the warehouse. Please try again later.'),
        user('This is useless. Let me talk to a real person.'),
        agent('I am sorry about that.'),
      ],
    }),
  },
  {
    weight: 75,
    render: (p) => ({
      topic: 'delivery',
      messages: [
        user(
          `${p.say(`Where is my ${p.product}?`, `Has the ${p.product} been sent yet?`)} My e-mail is ${p.customer.email}.`,
        ),
        ...lookUp(p),
        agent(`Your ${p.product} was delivered to ${p.customer.street}.`),
      ],
    }),
  },
  {
    weight: 30,
    render: (p) => ({
      topic: 'returns',
      outcome: 'success',
      retrievals: retrieved('return period', ['returns-2', 'Unused goods can be returned within 30 days.']),
      messages: [
        user(`How long do I have to return a ${p.product}?`),
        agent('30 days from delivery, if it is unused.'),
      ],
    }),
  },
  {
    weight: 3,
    fault: 'crash',
    render: (p) => ({
      topic: 'payments',
      error: { message: `charge_card timed out for ${p.customer.email}` },
      messages: [user(`Please put the ${p.product} on my card 4242 4242 4242 4242 and call ${p.customer.phone}.`)],
    }),
  },
  {
    weight: 2,
    render: (p) => ({
      topic: 'complaints',
      outcome: 'escalated',
      messages: [
        user(`The ${p.product} broke on my first ride and I hurt my wrist. My name is ${p.customer.name}.`),
        ...tool('transfer_to_human', { summary: `${p.customer.name} reports an injury.` }, { status: 'queued' }),
        agent('I am very sorry. A colleague will take over now.'),
      ],
    }),
  },
  {
    weight: 4,
    render: (p) => ({
      topic: 'repairs',
      confidence: 0.31,
      messages: [user(`Will the ${p.product} fit a steel touring frame from 1987?`), agent('It should probably fit.')],
    }),
  },
  {
    // The prompt quotes this customer, so the trace is marked as contaminated.
    weight: 1,
    fault: 'wrong_answer',
    render: () => ({
      topic: 'repairs',
      outcome: 'failure',
      messages: [
        user(
          'The rear wheel arrived with two bent spokes and it wobbles badly, can you send a replacement wheel before my race on Sunday?',
        ),
        agent('You can true the wheel yourself with a spoke key.'),
      ],
    }),
  },
];
