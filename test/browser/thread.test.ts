import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';
import { serve } from '../support/serve.ts';
import { ASKS_FOR_PERSON, turn } from '../support/sessions.ts';
import { click, expectAccessible, openTrace, sees, visit } from './support.ts';

const said = (role, content) => ({ role, content });

test('a session reads as one thread, with each message once and each signal under its message', async () => {
  const goldpan = project();
  const server = await serve(goldpan, ['--success-rate', '0']);
  const first = [said('user', 'Where is my parcel?'), said('assistant', 'Let me look.')];
  const lookup = { id: 'c1', type: 'function', function: { name: 'track', arguments: '{}' } };
  const second = [
    said('user', 'Well?'),
    { role: 'assistant', content: null, tool_calls: [lookup] },
    { role: 'tool', tool_call_id: 'c1', name: 'track', content: 'Error: carrier unavailable' },
    said('assistant', 'I could not find it.'),
  ];
  const user = { user_id: 'someone' };
  await server.post('/api/traces', [
    turn('chat', 4, user),
    turn('chat', 3, user, ASKS_FOR_PERSON),
    turn('chat', 2, { ...user, messages: [...first, ...second] }),
    turn('chat', 1, { ...user, messages: first }),
    turn('chat', 0, { user_id: 'someone-else', outcome: 'failure' }, 'Another conversation.'),
  ]);
  const [{ trace_key }] = await goldpan.sql("SELECT trace_key FROM candidates WHERE trace_id = 'chat3'");
  const page = await visit(server, `/review/${trace_key}`);
  const conversation = page.getByRole('region', { name: 'Conversation' });
  await sees(conversation, 'its text is not kept');
  expect(await conversation.locator('.bubble.from-user').allTextContents()).toEqual(
    ['Where is my parcel?', 'Well?', ASKS_FOR_PERSON].map((text) => `User${text}`),
  );
  await sees(conversation.locator('.bubble.from-user + .signals'), /person/);
  await sees(conversation.locator('.other-turn .fold.joined + .signals'), /error/);
  await expectAccessible(page);

  await click(conversation, 'Earlier in the session', 'link');
  expect(await openTrace(page, 'chat3')).toBe('chat1');
  expect(await conversation.getByText('Where is my parcel?').count()).toBe(1);
  await page.close();
  await server.stop();
});
