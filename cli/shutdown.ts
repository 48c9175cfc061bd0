import type { Logger } from '../lib/observability/logger.ts';
import { EXIT } from './failure.ts';

/** Under the 30 seconds that Kubernetes allows. Whatever is still in flight by then was not acknowledged, or is archived. */
const GRACE_MS = 25_000;

/** A server that neither answers nor hangs up must not keep the process from ending. */
export function stopOnSignal(logger: Logger): AbortController {
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stop.abort(signal));
  stop.signal.addEventListener('abort', () => {
    logger.info('Stopping.');
    const status = typeof stop.signal.reason === 'string' ? EXIT.fine : EXIT.outage;
    setTimeout(() => process.exit(process.exitCode ?? status), GRACE_MS).unref();
  });
  return stop;
}
