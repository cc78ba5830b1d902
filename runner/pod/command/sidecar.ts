import { MOUNTS } from '../layout.js';

// The runner and the user's container have only files in common. The runner leaves a script, and
// reads what it prints from a pipe, which also closes if that container is killed.

export const SIDECAR_FILES = {
  script: `${MOUNTS.scratch}/command.sh`,
  output: `${MOUNTS.scratch}/command.out`,
  status: `${MOUNTS.scratch}/command.status`,
  begun: `${MOUNTS.scratch}/command.begun`,
};

const { script, output, status, begun } = SIDECAR_FILES;

/** Kubernetes restarts a sidecar that ends, and the command must run only once. */
export const SIDECAR_SCRIPT = `
trap 'kill $! 2>/dev/null; wait; exit 0' TERM
if [ ! -e ${begun} ]; then
  until [ -e ${output} ]; do sleep 0.1 2>/dev/null || sleep 1; done
  : >${begun}
  { sh ${script} & wait $!; echo $? >${status}; } >${output} 2>&1
fi
while :; do sleep 3600 & wait; done
`;

/** What the runner does on its side. The pipe is made last, as the sign to begin. */
export const RELAY_SCRIPT = `mkfifo -m 660 ${output} && exec cat ${output}`;
