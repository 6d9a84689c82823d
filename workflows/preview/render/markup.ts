/** Text that is HTML already. Only `markup` makes it, so whatever else goes into a page is escaped. */
export interface Markup {
  readonly html: string;
}

type Content = Markup | string | number | readonly Content[];

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return { html: parts.map((part, index) => part + spell(contents[index] ?? '')).join('') };
}

function spell(content: Content): string {
  if (typeof content !== 'object')
    return `${content}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return 'html' in content ? content.html : content.map(spell).join('');
}
