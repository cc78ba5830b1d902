import type { S3 } from '@aws-sdk/client-s3';

export interface S3Credentials {
  accessKeyId: string;
  secretAccessKey: string;
}

const clients = new Map<string, Promise<S3>>();

/** The SDK is slow to load, so it waits for the first request. It reads the AWS variables itself. */
export function s3Client(credentials?: S3Credentials): Promise<S3> {
  const endpoint = process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL;
  const key = JSON.stringify([endpoint, credentials]);
  let client = clients.get(key);
  if (!client) clients.set(key, (client = createClient(endpoint, credentials)));
  return client;
}

async function createClient(endpoint?: string, credentials?: S3Credentials): Promise<S3> {
  // Its notice about future Node versions is not the user's concern.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const { S3 } = await import('@aws-sdk/client-s3');
  const { AWS_REGION, AWS_DEFAULT_REGION } = process.env;
  return new S3({
    credentials,
    region: AWS_REGION || AWS_DEFAULT_REGION || 'us-east-1',
    followRegionRedirects: true,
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
