import { ConnectionError, type Session, withSession } from '../../core';
import { type Fault, FAULTS, startFaultProxy } from '../support/fault-proxy';
import { FULL, SEED } from '../support/tools';
import { Killed, type Server, watched } from './server';

/** `at` counts the statements that write, from the one that takes the lease. */
export interface Mishap {
  what: Fault | 'killed';
  at: number;
}

/** Every mishap at every statement for `npm run test:full`, and otherwise one that the title picks. */
export function mishapsFor(title: string, statements: number): Mishap[] {
  if (statements === 0) return [];
  const all = Array.from({ length: statements + 1 }, (_, index) => index + 1).flatMap((at) =>
    (['killed', ...FAULTS] as const).map((what) => ({ what, at })),
  );
  const seed = [...title].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 9973, SEED);
  return FULL ? all : [all[seed % all.length]];
}

/** Does the work on a connection that meets the mishap. It must finish, or fail for that reason alone. */
export async function suffer(
  { what, at }: Mishap,
  server: Server,
  database: string,
  work: (session: Session) => Promise<unknown>,
) {
  const outcome = (running: Promise<unknown>, cause: new (message: string) => Error) =>
    running.then(
      () => 'finished',
      (error) => (error instanceof cause ? 'failed' : Promise.reject(error)),
    );
  if (what === 'killed')
    return outcome(
      server.use(database, (session) => work(watched(session, at))),
      Killed,
    );

  const proxy = await startFaultProxy(server.target, what, at);
  const ended = await outcome(
    withSession({ ...server.target, ...proxy.address, database }, work),
    ConnectionError,
  ).finally(proxy.stop);
  expect(proxy.hasStruck()).toBe(true);
  return ended;
}
