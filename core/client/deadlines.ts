import { connect } from 'node:net';
import { type Client, DatabaseError } from 'pg';
import { messageOf } from '../errors';
import { ConnectionError, ServerError, serverError } from './errors';
import { checkNotStopped, currentLimits, settles } from './limits';
import { describeTarget, type Target } from './target';

/** How many seconds an answer may take, by the kind of statement. */
const DEADLINES = {
  /** Our own reads of the catalog. */
  read: 120,
  ddl: 600,
  /** Users' own SQL, and statements that wait for a sink or a cluster. */
  long: 3600,
};

export type StatementKind = keyof typeof DEADLINES;

/** A short timeout is meant for waits, and must leave a busy server the time to answer at all. */
const SHORTEST_SECONDS = 10;
const CANCEL_SECONDS = 1;
const QUERY_CANCELED = '57014';
const CANCEL_REQUEST = 80877102;

function deadlineOf(kind: StatementKind, { queryTimeoutSeconds }: Target): number {
  const timeout = Math.max(currentLimits().timeoutSeconds ?? DEADLINES[kind], SHORTEST_SECONDS);
  return queryTimeoutSeconds ?? (kind === 'read' ? Math.min(timeout, DEADLINES.read) : timeout);
}

/**
 * Gives the answer to what `send` sends. At the deadline, or at a stop, it asks the server to cancel the statement.
 * A server that does not even confirm that is out of reach, and the connection is closed.
 */
export async function answerTo<T>(
  send: () => Promise<T>,
  kind: StatementKind,
  client: Client,
  target: Target,
): Promise<T> {
  checkNotStopped();
  const seconds = deadlineOf(kind, target);
  const answer = send();
  const isOnTime = await settles(answer, seconds, currentLimits().signal);
  if (!isOnTime) {
    const [isAnswered] = await Promise.all([settles(answer, CANCEL_SECONDS), requestCancel(client, target)]);
    if (!isAnswered) {
      client.connection.stream.destroy();
      checkNotStopped();
      throw new ConnectionError(
        `${describeTarget(target)} gave no answer for ${seconds} s. Check the network and the server, and run the command again.`,
      );
    }
  }
  return answer.catch((error: unknown) => {
    checkNotStopped();
    if (!(error instanceof DatabaseError) || error.severity === 'FATAL') {
      throw new ConnectionError(
        `The connection to ${describeTarget(target)} broke (${messageOf(error)}). Run the command again.`,
      );
    }
    if (isOnTime || error.code !== QUERY_CANCELED) throw serverError(error);
    const setting = kind === 'read' || target.queryTimeoutSeconds ? "the URL's query_timeout" : 'the timeout';
    throw new ServerError(
      `the statement was canceled, since it had not ended after ${seconds} s. To allow it longer, raise ${setting}`,
      QUERY_CANCELED,
    );
  });
}

/** The protocol has no answer to this request: the server closes the connection once it has acted. */
export async function requestCancel(client: Client, { host, port }: Target): Promise<void> {
  const { processID, secretKey } = client as Client & { processID: number; secretKey: number };
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST, processID, secretKey].forEach((word, i) =>
    request.writeInt32BE(word, 4 * i),
  );
  const socket = connect({ host, port }, () => socket.write(request));
  socket.on('error', () => undefined).resume();
  await settles(new Promise((resolve) => socket.once('close', resolve)), CANCEL_SECONDS);
  socket.destroy();
}
