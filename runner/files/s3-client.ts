import type { S3 } from '@aws-sdk/client-s3';

export interface S3Credentials {
  accessKeyId: string;
  secretAccessKey: string;
}

const SILENCE_MS = 60_000;

const clients = new Map<string, Promise<S3>>();

/** The SDK is slow to load, so it waits for the first request. It reads the AWS variables itself. */
export function s3Client(credentials?: S3Credentials, env = process.env): Promise<S3> {
  const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL;
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const key = JSON.stringify([endpoint, region, credentials]);
  let client = clients.get(key);
  if (!client) clients.set(key, (client = createClient(region, endpoint, credentials)));
  return client;
}

async function createClient(
  region: string,
  endpoint?: string,
  credentials?: S3Credentials,
): Promise<S3> {
  // Its notice about future Node versions is not the user's concern.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const { S3 } = await import('@aws-sdk/client-s3');
  return new S3({
    credentials,
    region,
    endpoint: endpoint || undefined,
    followRegionRedirects: true,
    // By default it waits for ever for a server that has gone silent.
    requestHandler: { connectionTimeout: SILENCE_MS, socketTimeout: SILENCE_MS },
    // Other servers seldom have a host name for each bucket, or AWS's newer checksums.
    forcePathStyle: Boolean(endpoint),
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });
}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
}

export function nothingIfNotFound(error: unknown): undefined {
  if (statusOf(error) === 404) return undefined;
  throw error;
}
