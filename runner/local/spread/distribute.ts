import type { Host } from '../../transformation/run.js';

/**
 * Spreads fragments over child processes if there is a NATS server, and else over threads.
 * Nothing loads until a plan has several fragments.
 */
export function distributeLocally(natsUrl?: string): Host['distribute'] {
  return async (request, plan, host) => {
    const { Supervisor } = await import('./supervisor.js');
    const supervisor = new Supervisor(request, plan, host);
    if (natsUrl === undefined) return (await import('./threads.js')).runInThreads(supervisor);
    return (await import('./processes.js')).runInProcesses(supervisor, { url: natsUrl });
  };
}
