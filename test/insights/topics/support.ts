import { trace } from '../../support/traces.ts';

const OPENINGS = ['', 'Hello! ', 'Hi there. ', 'Good morning. '];

/** Model-written. Each request has its subject and two of these. */
export const SUBJECTS = {
  parcel: ['late', 'missing', 'courier', 'track', 'doorstep', 'damaged', 'depot'],
  password: ['reset', 'forgotten', 'login', 'locked', 'expired', 'weak', 'rejected'],
  invoice: ['copy', 'tax', 'total', 'overdue', 'itemised', 'duplicate', 'yearly'],
  warranty: ['repair', 'kettle', 'toaster', 'claim', 'extend', 'broken', 'lapsed'],
};

/** The first 21 all differ. */
export const requestsAbout = (subject, count, from = 0) =>
  Array.from({ length: count }, (_, at) => {
    const [i, details] = [from + at, SUBJECTS[subject]];
    const second = (i + 1 + (Math.floor(i / 7) % 3)) % 7;
    return `${OPENINGS[i % 4]}My ${subject}: ${details[i % 7]} and ${details[second]}`;
  });

export const tracesAbout = (subject, count, { from = 0, ...fields } = {}) =>
  requestsAbout(subject, count, from).map((said, i) =>
    trace(`${subject}-${from + i}`, { outcome: 'failure', ...fields }, said),
  );

export async function foundTopics({ database }) {
  const rows = await database.rows('SELECT trace_id, found_topic FROM goldpan.candidates');
  return Object.fromEntries(rows.map((row) => [row.trace_id, row.found_topic]));
}

/** The distinct topics of the traces whose ids start with `subject`. */
export const topicsOf = (found, subject) => [
  ...new Set(Object.entries(found).flatMap(([id, topic]) => (id.startsWith(subject) ? [topic] : []))),
];
