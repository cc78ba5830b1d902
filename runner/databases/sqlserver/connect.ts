import type { ConnectionConfiguration } from 'tedious';
import { CONNECT_TIMEOUT_MS, isOptionOn } from '../driver-options.js';
import type { Target } from '../target.js';

const USUAL_PORT = 1433;

/** Takes the options of both JDBC drivers: Microsoft's and jTDS. */
export function connectionConfiguration(target: Target): ConnectionConfiguration {
  const { user: userName, password, options } = target;
  const [server, hostInstance] = target.host.split('\\');
  const instanceName = options.get('instance') ?? options.get('instancename') ?? hostInstance;
  const port = Number(target.port) || USUAL_PORT;
  const domain = options.get('domain');
  const ssl = options.get('ssl')?.toLowerCase() ?? 'off';
  const isStrict = options.get('encrypt')?.toLowerCase() === 'strict';
  const trustsAny = ssl === 'request' || ssl === 'require';
  return {
    server,
    authentication: domain
      ? { type: 'ntlm', options: { userName, password, domain } }
      : { type: 'default', options: { userName, password } },
    options: {
      // The driver takes only one of the two, and Spoon fills in the usual port unasked.
      ...(instanceName && port === USUAL_PORT ? { instanceName } : { port }),
      database: target.database || undefined,
      encrypt: isStrict ? 'strict' : isOptionOn(options, 'encrypt', ssl !== 'off'),
      trustServerCertificate: isOptionOn(options, 'trustservercertificate', trustsAny),
      serverName: options.get('hostnameincertificate'),
      readOnlyIntent: options.get('applicationintent')?.toLowerCase() === 'readonly',
      appName: options.get('applicationname') ?? options.get('appname') ?? 'samovar',
      connectTimeout: Number(options.get('logintimeout')) * 1000 || CONNECT_TIMEOUT_MS,
      requestTimeout: 0,
      // Dates then hold the server's wall-clock time, whatever the zone of the process.
      useUTC: true,
    },
  };
}
