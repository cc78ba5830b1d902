import type { Client, Connection } from 'pg';
import type { RowSink } from '../dialect.js';
import type { Traits } from '../target.js';
import { resultColumn, type ColumnDescription } from './types.js';

/** pg's connection, with the COPY messages that its type leaves out. */
export interface Wire extends Connection {
  sendCopyFromChunk(chunk: Buffer): void;
  endCopyFrom(): void;
  sendCopyFail(reason: string): void;
}

export interface Request {
  send(wire: Wire): void;
  sink?: RowSink;
  /** Whether `send` follows its statement with COPY data. */
  sendsRows?: boolean;
}

/**
 * Runs a request as one of pg's "submittable" queries, which sees the protocol's messages itself:
 * rows stream without a cursor, and COPY data follows its statement with no round trip between.
 * Gives the first command tag.
 */
export function exchange(client: Client, request: Request, traits: Traits): Promise<string> {
  let { sink } = request;
  let hasResult = false;
  let tag: string | undefined;
  let failure: Error | undefined;
  const feed = (give: (sink: RowSink) => void) => {
    try {
      if (sink) give(sink);
    } catch (error) {
      failure = error as Error;
      sink = undefined;
    }
  };
  return new Promise((resolve, reject) => {
    client.query({
      submit: (wire: Connection) => request.send(wire as Wire),
      handleRowDescription({ fields }: { fields: ColumnDescription[] }) {
        if (hasResult) sink = undefined;
        hasResult = true;
        feed((one) => one.columns(fields.map((field) => resultColumn(field, traits))));
      },
      handleDataRow: ({ fields }: { fields: unknown[] }) => feed((one) => one.row(fields)),
      handleCommandComplete: ({ text }: { text: string }) => (tag ??= text),
      handleCopyInResponse(wire: Wire) {
        if (!request.sendsRows) wire.sendCopyFail('a script has no standard input');
      },
      handleCopyData() {},
      handleEmptyQuery() {},
      handlePortalSuspended() {},
      handleError: (error: Error) => reject(failure ?? withDetail(error)),
      handleReadyForQuery: () => (failure ? reject(failure) : resolve(tag ?? '')),
    });
  });
}

function withDetail(error: Error & { detail?: string }): Error {
  if (error.detail) error.message += `: ${error.detail}`;
  return error;
}
