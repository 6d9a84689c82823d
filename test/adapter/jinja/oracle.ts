import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { PURE_CONTEXT } from '../../../adapter/builtins';
import { TemplateError, compileTemplate } from '../../../adapter/jinja';
import { toolPath } from '../../support/tools';

/** The template's text, or null if it is refused. Any other exception is a bug, and fails the test. */
export function renderOrNull(template: string) {
  try {
    return compileTemplate(template, { file: 'case.sql' }).render(PURE_CONTEXT);
  } catch (error) {
    if (error instanceof TemplateError) return null;
    throw error;
  }
}

export function renderWithPython(templates: string[]): (string | null)[] {
  const options = { input: JSON.stringify(templates), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return JSON.parse(
    execFileSync(toolPath('python'), ['-W', 'ignore', join(__dirname, 'oracle.py')], options),
  );
}

/** One test for each group of templates, all of which Python renders, or with `refused` none. */
export function agreeWithPython(groups: Record<string, string[]>, { refused = false } = {}) {
  const templates = Object.values(groups).flat();
  let expected: Map<string, string | null>;
  beforeAll(() => {
    expected = new Map(renderWithPython(templates).map((text, index) => [templates[index], text]));
  });
  test.each(Object.entries(groups))('%s', (_title, cases) => {
    const outcomes = cases.map((template) => ({
      template,
      ours: renderOrNull(template),
      python: expected.get(template),
    }));
    expect(outcomes.filter(({ ours, python }) => ours !== python || (python === null) !== refused)).toEqual(
      [],
    );
  });
}

/** One template a line. */
export const lines = (text: TemplateStringsArray) => text.raw[0].trim().split(/\n\s*/);

/** One expression a line. */
export const expressions = (text: TemplateStringsArray) => lines(text).map((line) => `{{ ${line} }}`);
