import { parseTargetUrl } from '../../../core';
import { createProvider } from '../../../provider/plugin/provider';
import { decodeValues, encodeValues } from '../../../provider/plugin/protocol/values';
import { RESOURCE_TYPES } from '../../../provider/plugin/resource-types';
import { providerBlock } from '../../../provider/schema';
import { toValues } from '../../../provider/schema/values';

/** One start of the provider, called as Terraform calls it, so that a test can choose the order of the calls. */
export async function startProvider(url: string, settings = {}) {
  const provider = createProvider(async () => parseTargetUrl(url));
  const { block: own } = providerBlock;
  await provider.ConfigureProvider({ config: encodeValues(own, toValues(own, settings)) });

  const resource = (type: string) => {
    const typeName = `materialize_${type}`;
    const { block } = RESOURCE_TYPES.get(typeName);
    const encode = (values) => encodeValues(block, values);

    /** `attributes` is null for a destroy. */
    async function plan(prior, attributes) {
      const config = encode(attributes && toValues(block, attributes));
      const request = { typeName, config, priorState: encode(prior) };
      const response = await provider.PlanResourceChange(request);
      const state = decodeValues(block, response.plannedState);
      return { ...request, ...response, state };
    }

    async function apply(planned) {
      const { newState, diagnostics } = await provider.ApplyResourceChange(planned);
      const errors = diagnostics.filter(({ severity }) => severity === 1);
      if (errors.length > 0)
        throw new Error(errors.map(({ summary, detail }) => `${summary}\n${detail}`).join());
      return decodeValues(block, newState);
    }

    return {
      plan,
      apply,
      create: async (attributes) => apply(await plan(null, attributes)),
      read: async (state) =>
        decodeValues(
          block,
          (await provider.ReadResource({ typeName, currentState: encode(state) })).newState,
        ),
    };
  };
  return { resource, stop: () => provider.StopProvider({}) };
}
