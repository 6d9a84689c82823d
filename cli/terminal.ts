import { createInterface } from 'node:readline';

export function usesColor(stream: NodeJS.WriteStream = process.stdout): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && TERM !== 'dumb';
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Only `yes` will do. With no one to answer, the answer is no. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question}\n  Only 'yes' will be accepted: `);
  const lines = createInterface({ input: process.stdin });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  process.stderr.write('\n');
  return answer.done !== true && answer.value.trim() === 'yes';
}
