import { fail } from './errors';

/** Far above real use. They turn a runaway template into an error, not a hang or a crash. */
export const LIMITS = {
  /** Blocks, brackets and operators inside one another in a template; lists inside one another in a value. */
  nesting: 200,
  /** Macros that call macros. */
  callDepth: 200,
  /** Loop rounds, calls and items handled by filters, in one render. */
  steps: 10_000_000,
  /** Characters in the output or in any one text. */
  textLength: 32_000_000,
  /** Items in any one list. */
  listLength: 1_000_000,
  /** Digits of an integer, as in Python. */
  integerDigits: 4300,
} as const;

export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

let stepsLeft = Infinity;

/** Runs a render on a fresh budget of steps. One that starts inside another shares its budget. */
export function withBudget<T>(render: () => T): T {
  if (stepsLeft !== Infinity) return render();
  stepsLeft = LIMITS.steps;
  try {
    return render();
  } finally {
    stepsLeft = Infinity;
  }
}

/** One step is about the time of a loop round, so what is slower charges more. */
export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) {
    fail(
      `the template takes more than ${withCommas(LIMITS.steps)} steps. Look for a loop that is too large.`,
    );
  }
}

/** Charges for reading or writing a text, which costs far less a character than a loop round. */
export function spendOnText(length: number): void {
  if (length > LIMITS.textLength) {
    fail(`the template makes a text of more than ${withCommas(LIMITS.textLength)} characters`);
  }
  spend(length >> 4);
}

export function checkTextLength(length: number): void {
  if (length > LIMITS.textLength) spendOnText(length);
}

export function checkListLength(length: number): void {
  if (length > LIMITS.listLength) {
    fail(`the template makes a list of more than ${withCommas(LIMITS.listLength)} items`);
  }
}

/** The depth one level further into a value. */
export function deeper(depth: number): number {
  if (depth >= LIMITS.nesting) fail(`a value holds itself, or nests more than ${LIMITS.nesting} levels deep`);
  spend(1);
  return depth + 1;
}
