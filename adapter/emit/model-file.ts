import type { Pieces } from '../../core/emit';
import type { Name } from '../../core/model';
import type { Config } from '../project/config';
import { asTemplate, configCall, jinjaValue } from './jinja-text';

/** The settings that have a value, for `configCall`. */
export function settingsOf(config: Config): [string, string][] {
  return Object.entries(config)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, jinjaValue(value)]);
}

/** `referenceTo` gives the Jinja that stands for a relation. */
export function modelFile(
  settings: readonly (readonly [string, string])[],
  body: Pieces,
  referenceTo: (name: Name) => string,
): string {
  const sql = body
    .map((piece) => (typeof piece === 'string' ? asTemplate(piece) : referenceTo(piece)))
    .join('');
  return `${settings.length > 0 ? `${configCall(settings)}\n\n` : ''}${sql}\n`;
}

export function refTo(model: string): string {
  return `{{ ref(${jinjaValue(model)}) }}`;
}
