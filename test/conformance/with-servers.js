// Runs run.mjs against this build, with real servers. The arguments are those of run.mjs.
// With --per-step as the first, every step copy is a process, and rows go through JetStream.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { startMariadb, startNats, startPostgres } from '../support/servers.js';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const args = process.argv.slice(2);
const perStep = args[0] === '--per-step';
if (perStep) args.shift();
if (!args.includes('--cases')) args.push('--cases', beside('cases'));

const servers = await Promise.all([startPostgres(), startMariadb(), startNats()]);
const [postgres, mariadb, nats] = servers;
try {
  const placement = perStep ? ['--placement', 'per-step', '--nats', nats.url] : [];
  const engine = [process.execPath, beside('../../dist/cli/main.js'), 'run', ...placement];
  const runner = spawn(process.execPath, [beside('run.mjs'), ...args, '--', ...engine], {
    stdio: 'inherit',
    env: {
      ...process.env,
      AWS_EC2_METADATA_DISABLED: 'true',
      CONFORMANCE_POSTGRES_URL: postgres.url,
      CONFORMANCE_MYSQL_URL: mariadb.url,
    },
  });
  const [code] = await once(runner, 'exit');
  process.exitCode = code ?? 1;
} finally {
  await Promise.all(servers.map((server) => server.stop()));
}
