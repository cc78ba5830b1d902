// The cluster's node must be this machine: Kubernetes has no way to send a chosen signal.
import fs from 'node:fs';
import { OPERATOR_NAMESPACE } from '../../cluster/support/chart.js';
import { Space } from '../../cluster/support/space.js';
import { eventually } from '../../support/processes.js';

export const home = new Space(OPERATOR_NAMESPACE);

function readProcess(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The first process of the pod's container, found by the container's id. */
export function processOf(space, pod) {
  return eventually(`the process of ${pod}`, async () => {
    const [{ containerID, state }] = (await space.get('pod', pod)).status.containerStatuses;
    if (!state.running) return undefined;
    const id = containerID.split('://')[1];
    const isFirst = (pid) => /^NSpid:.*\s1$/m.test(readProcess(pid, 'status'));
    const all = fs.readdirSync('/proc').map(Number).filter(Boolean);
    return all.find((pid) => readProcess(pid, 'cgroup').includes(id) && isFirst(pid));
  });
}

export async function signalPod(space, pod, signal) {
  process.kill(await processOf(space, pod), signal);
}

export function peakMiB(pid) {
  return Math.round(/^VmHWM:\s+(\d+)/m.exec(readProcess(pid, 'status'))[1] / 1024);
}

/** The pod of the operator that leads, once that is none of the former ones. */
export function leader(...former) {
  return eventually(
    'a leader',
    async () => {
      const [pod] = (await home.get('lease', 'samovar-operator')).spec.holderIdentity.split('_');
      const isLeaving = (await home.get('pod', pod)).metadata.deletionTimestamp;
      return !former.includes(pod) && !isLeaving && pod;
    },
    120,
  );
}
