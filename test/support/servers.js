// Real servers for tests. Each `start…` gives an object with `stop()`, which also deletes its data.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { findProgram, freePorts, requireProgram, startProcess } from './processes.js';

const LOOPBACK = '127.0.0.1';
const ACCOUNT = { user: 'etl', password: 'etl-password', database: 'etl' };
const NOBODY = { uid: 65534, gid: 65534 };

/** The databases refuse to run as root. */
const unprivileged = process.getuid() === 0 ? NOBODY : {};

function dataFolder(name) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), `samovar-${name}-`));
  if (unprivileged.uid) fs.chownSync(folder, NOBODY.uid, NOBODY.gid);
  return folder;
}

function removing(folder, stop) {
  return async () => {
    await stop();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}

/** Makes cert.pem, signed by itself for the address of the host, and key.pem. */
export function makeCertificate(host, asServer) {
  const request = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1';
  const subject = `-subj /CN=test -addext subjectAltName=${net.isIP(host) ? 'IP' : 'DNS'}:${host}`;
  const args = `${request} ${subject} -keyout key.pem -out cert.pem`.split(' ');
  execFileSync(requireProgram('openssl'), args, { ...asServer, stdio: 'pipe' });
  return ['cert.pem', 'key.pem'].map((name) => path.join(asServer.cwd, name));
}

/**
 * `query(sql, values)` gives rows as arrays, each time on a new connection. With `tls`, the server
 * also takes TLS, and `certificate` is the file to trust.
 */
export async function startPostgres({ host = LOOPBACK, durable = false, tls = false } = {}) {
  const { default: pg } = await import('pg');
  const folder = dataFolder('postgres');
  const data = path.join(folder, 'data');
  const [port] = await freePorts(1, host);
  const asServer = { ...unprivileged, cwd: folder };
  fs.writeFileSync(path.join(folder, 'password'), ACCOUNT.password);
  const initialisation = ['-D', data, '-U', ACCOUNT.user, '--pwfile=password', '-A', 'md5', '-N'];
  execFileSync(requireProgram('initdb'), [...initialisation, '-E', 'UTF8', '--locale=C'], asServer);
  fs.appendFileSync(path.join(data, 'pg_hba.conf'), 'host all all all md5\n');

  const query = async (text, values, database = ACCOUNT.database) => {
    const client = new pg.Client({ ...ACCOUNT, host, port, database });
    await client.connect();
    const result = await client
      .query({ text, values, rowMode: 'array' })
      .finally(() => client.end());
    return [result].flat().at(-1).rows;
  };
  const settings = ['-c', 'timezone=UTC', '-c', `fsync=${durable}`];
  const [certificate, key] = tls ? makeCertificate(host, asServer) : [];
  if (tls) settings.push('--ssl=on', `--ssl_cert_file=${certificate}`, `--ssl_key_file=${key}`);
  const stop = await startProcess(
    'postgres',
    ['-D', data, '-h', host, '-p', String(port), '-k', folder, ...settings],
    { ...asServer, stopSignal: 'SIGQUIT', isReady: () => query('SELECT 1', [], 'postgres') },
  );
  await query(`CREATE DATABASE ${ACCOUNT.database}`, [], 'postgres');
  const url = `postgres://${ACCOUNT.user}:${ACCOUNT.password}@${host}:${port}/${ACCOUNT.database}`;
  return { ...ACCOUNT, host, port, url, certificate, query, stop: removing(folder, stop) };
}

/** Like `startPostgres`. */
export async function startMariadb({ host = LOOPBACK, tls = false } = {}) {
  const { createConnection } = await import('mysql2/promise');
  const folder = dataFolder('mariadb');
  const [port] = await freePorts(1, host);
  const asServer = { ...unprivileged, cwd: folder };
  const common = [
    '--no-defaults',
    `--datadir=${folder}/data`,
    `--tmpdir=${folder}`,
    '--innodb-log-file-size=16M',
  ];
  execFileSync(requireProgram('mariadb-install-db'), [...common, '--skip-test-db'], {
    ...asServer,
    stdio: 'pipe',
  });
  fs.writeFileSync(
    path.join(folder, 'init.sql'),
    `CREATE DATABASE ${ACCOUNT.database} CHARACTER SET utf8mb4;
     GRANT ALL ON *.* TO ${ACCOUNT.user}@'%' IDENTIFIED BY '${ACCOUNT.password}';\n`,
  );

  const query = async (sql, values) => {
    const settings = { multipleStatements: true, rowsAsArray: true, dateStrings: true };
    const client = await createConnection({ ...ACCOUNT, host, port, ...settings });
    const [rows] = await client.query(sql, values).finally(() => client.end());
    return rows;
  };
  const [certificate, key] = tls ? makeCertificate(host, asServer) : [];
  const stop = await startProcess(
    'mariadbd',
    [
      ...common,
      ...(tls ? [`--ssl-cert=${certificate}`, `--ssl-key=${key}`] : []),
      ...[`--bind-address=${host}`, `--port=${port}`, `--socket=${folder}/socket`],
      ...[`--init-file=${folder}/init.sql`, '--skip-name-resolve', '--default-time-zone=+00:00'],
      ...['--character-set-server=utf8mb4', '--innodb-flush-log-at-trx-commit=0'],
    ],
    { ...asServer, isReady: () => query('SELECT 1') },
  );
  const url = `mysql://${ACCOUNT.user}:${ACCOUNT.password}@${host}:${port}/${ACCOUNT.database}`;
  return { ...ACCOUNT, host, port, url, certificate, query, stop: removing(folder, stop) };
}

/** With JetStream. `config` is the text of a further configuration file. */
export async function startNats({ host = LOOPBACK, config = '' } = {}) {
  const folder = dataFolder('nats');
  const store = path.join(folder, 'store');
  const [port] = await freePorts(1, host);
  fs.writeFileSync(path.join(folder, 'nats.conf'), config);
  const isReady = async () => {
    const socket = net.connect(port, host);
    return once(socket, 'data').finally(() => socket.destroy());
  };
  const args = ['-c', 'nats.conf', '-js', '-sd', store, '-a', host, '-p', String(port)];
  const start = () => startProcess('nats-server', args, { cwd: folder, isReady });
  let stop = await start();
  const restart = async ({ keepData = true } = {}) => {
    await stop();
    if (!keepData) fs.rmSync(store, { recursive: true, force: true });
    stop = await start();
  };
  return {
    host,
    port,
    url: `nats://${host}:${port}`,
    restart,
    stop: removing(folder, () => stop()),
  };
}

/** For a test's `skip` option. CI never skips. */
export const WITHOUT_S3 = !findProgram('weed') && !process.env.CI && 'SeaweedFS is not installed';

/** SeaweedFS with one bucket. `env` holds the AWS variables that lead a client to it. */
export async function startS3({ host = LOOPBACK, bucket = 'etl' } = {}) {
  const { S3Client, CreateBucketCommand, PutObjectCommand, DeleteObjectCommand } =
    await import('@aws-sdk/client-s3');
  const folder = dataFolder('s3');
  const services = ['s3', 'master', 'volume', 'filer'];
  const ports = await freePorts(services.length * 2, host);
  const portFlags = services.flatMap((service, i) => [
    `-${service}.port=${ports[2 * i]}`,
    `-${service}.port.grpc=${ports[2 * i + 1]}`,
  ]);
  const endpoint = `http://${host}:${ports[0]}`;
  const credentials = { accessKeyId: 'etl-key', secretAccessKey: 'etl-secret-key' };
  const keys = {
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const client = new S3Client({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
  const stop = await startProcess(
    'weed',
    [
      ...['server', '-s3', `-dir=${folder}`, `-ip=${host}`, `-ip.bind=${host}`, ...portFlags],
      ...['-master.telemetry=false', '-master.peers=none', '-s3.port.iceberg=0'],
      ...['-master.volumeSizeLimitMB=256', '-volume.max=100', '-volume.minFreeSpace=0'],
      ...[`-filer.localSocket=${folder}/filer.sock`, `-s3.localSocket=${folder}/s3.sock`],
    ],
    {
      cwd: folder,
      env: { ...process.env, ...keys },
      isReady: () => client.send(new CreateBucketCommand({ Bucket: bucket })),
    },
  );
  // The first write waits until a volume exists.
  await client.send(new PutObjectCommand({ Bucket: bucket, Key: 'ready', Body: 'ready' }));
  await client.send(new DeleteObjectCommand({ Bucket: bucket, Key: 'ready' }));
  const env = { ...keys, AWS_ENDPOINT_URL: endpoint };
  return { endpoint, bucket, client, env, stop: removing(folder, stop) };
}
