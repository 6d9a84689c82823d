import {
  ConsentError,
  consentFor,
  type Hazard,
  HAZARD_MEANINGS,
  missingConsent,
  type Plan,
} from '../../core';

/** Missing privileges are only a note here, since a grant earlier in the same apply may give them. */
export function requireConsent(plan: Pick<Plan, 'steps'>, allow: readonly string[]): void {
  const missing = missingConsent(plan, allow);
  if (missing.length > 0) throw new ConsentError(missing);
}

/** Terraform has no `--allow`, so a refusal is worded for the provider block. */
export function consentRequest(missing: readonly Hazard[]): string {
  const entries = missing.map(consentFor);
  const has = (...types: Hazard['type'][]): boolean => missing.some(({ type }) => types.includes(type));
  return [
    ...missing.map(({ type, object }) => `${type} on ${object}: ${HAZARD_MEANINGS[type]}.`),
    '',
    'To go ahead, add to the provider block:',
    '',
    '  allow = [',
    ...entries.map((entry) => `    ${hclString(entry)},`),
    '  ]',
    '',
    'or, for one run, set:',
    '',
    `  HEADWATER_ALLOW='${entries.join(',').replaceAll("'", "'\\''")}'`,
    ...(has('drops-source', 'drops-data')
      ? [
          '',
          'If only the address has changed, use a `moved` block. To stop managing an object and keep it, use a `removed` block.',
        ]
      : []),
    ...(has('rebuilds-undeclared')
      ? [
          '',
          'Terraform does not tell a provider what else a configuration declares. List the readers that it does in `declared_names`, and they need no consent.',
        ]
      : []),
  ].join('\n');
}

function hclString(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, '$1$1{');
}
