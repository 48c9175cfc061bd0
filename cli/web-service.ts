import { OutageError } from '../lib/domain/errors.ts';
import type { Service } from '../pipeline/cluster/service.ts';
import { createWorkbenchState, type WorkbenchState, warmUp } from '../web/server/state.ts';
import { addWorkbench } from '../web/server/workbench.ts';

const WEB_PORT = 4319;

let opened: WorkbenchState | undefined;

function workbench(): WorkbenchState {
  if (!opened) throw new OutageError('Goldpan is waiting for ClickHouse.');
  return opened;
}

/** Run one replica: it is the one writer of curation, and holds the queue's index and the runs under way. */
export const service: Service = {
  port: WEB_PORT,

  routes: (app, { logger }) => addWorkbench(app, workbench, logger),

  async run({ store, configForStore, metrics, setReady }) {
    opened = createWorkbenchState(await store(), await configForStore(), metrics);
    setReady(true);
    await warmUp(opened);
  },
};
