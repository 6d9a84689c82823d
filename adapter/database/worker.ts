import { workerData } from 'node:worker_threads';
import { withLimits } from '../../core/client/limits';
import { ServerError, connect } from '../../core/client/session';
import type { Session } from '../../core/client/session';
import { messageOf } from '../../core/errors';
import type { Answer, Question, WorkerSetup } from './blocking-client';

const { target, port, answered } = workerData as WorkerSetup;
let session: Promise<Session> | undefined;

async function answer({ sql, afresh }: Question): Promise<Answer> {
  try {
    if (afresh) {
      await (await session)?.close();
      session = undefined;
    }
    return { result: await (await (session ??= connect(target))).queryText(sql) };
  } catch (error) {
    return { message: messageOf(error), sqlState: error instanceof ServerError ? error.sqlState : undefined };
  }
}

function wakeCaller(): void {
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

port.on('message', (question: Question) => {
  void withLimits(question, () => answer(question)).then((reply) => {
    port.postMessage(reply);
    wakeCaller();
  });
});
wakeCaller();
