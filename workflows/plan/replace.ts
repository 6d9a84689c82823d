import { HeadwaterError, messageOf } from '../../core/errors';
import { formatName, isObject, type Name, namespaceOf, type Project, sameName } from '../../core/model';
import { parseName } from '../../core/sql';
import { didYouMean } from '../../core/suggest';

/** The declared items that `--replace` names, each as far qualified as it takes to tell it from the others. */
export function itemsToReplace(texts: readonly string[], { resources }: Project): Name[] {
  const items = resources
    .filter(isObject)
    .filter(({ kind }) => namespaceOf(kind) === 'item' && kind !== 'secret')
    .map(({ name }) => name);
  return texts.map((text) => {
    const parts = partsOf(text);
    const endOf = (name: Name): Name => name.slice(-parts.length);
    const [name, ...others] = items.filter((item) => sameName(endOf(item), parts));
    if (!name) {
      const hint = didYouMean(formatName(parts), items.map(endOf).map(formatName));
      throw new HeadwaterError(
        `--replace ${text}: the project declares nothing of that name that can be built again.${hint || ' Declare it first.'}`,
      );
    }
    const other = others.find((item) => !sameName(item, name));
    if (other)
      throw new HeadwaterError(
        `--replace ${text} may be ${formatName(name)} or ${formatName(other)}. Give the whole name.`,
      );
    return name;
  });
}

function partsOf(text: string): Name {
  try {
    return parseName(text);
  } catch (error) {
    throw new HeadwaterError(`--replace ${text} is not a name (${messageOf(error)}). Write it as in SQL.`);
  }
}
