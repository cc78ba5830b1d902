import { execFile } from 'node:child_process';

/** Where pods reach the servers that tests start. */
export const HOST_ADDRESS = process.env.CLUSTER_NODE_IP;

function execute(program, args, input) {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { maxBuffer: 1 << 28 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A program that fails before it reads its input says why through its exit.
    child.stdin.on('error', () => {}).end(input);
  });
}

export function kubectl(args, input) {
  return execute('kubectl', args, input);
}

export function helm(args, input) {
  return execute('helm', args, input);
}

export async function getJson(args) {
  return JSON.parse(await kubectl(['get', ...args, '-o', 'json']));
}
