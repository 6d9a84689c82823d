import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ROOT } from '../support/tools';

const pages = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.md'))
  .map((path) => join(ROOT, 'docs', path));

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page: string) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));

test('every link in the manual leads somewhere', () => {
  const broken = [...pages, join(ROOT, 'README.md'), join(ROOT, 'CONTRIBUTING.md')].flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ file, anchor = '' }) => `${relative(ROOT, page)} -> ${relative(ROOT, file)}#${anchor}`),
  );
  expect(broken).toEqual([]);
});

test('the index lists every page', () => {
  const index = join(ROOT, 'docs/README.md');
  const listed = new Set([index, ...linksOf(index).map(({ file }) => file)]);
  expect(pages.filter((page) => !page.includes('/reference/') && !listed.has(page))).toEqual([]);
});
