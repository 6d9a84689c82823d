import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { HeadwaterError, messageOf } from '../../core/errors';
import { readText } from '../files';

export function readJson<T>(path: string, schema: z.ZodType<T>): T {
  if (!existsSync(path))
    throw new HeadwaterError(`There is no ${path}. Give --state the target folder of an earlier run.`);
  try {
    return schema.parse(JSON.parse(readText(path, path)));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new HeadwaterError(`${path} is not an artifact of dbt or headwater: ${reason}`);
  }
}

const resultsSchema = z.object({
  results: z.array(z.object({ unique_id: z.string(), status: z.string() })),
  args: z.record(z.string(), z.unknown()).default({}),
});

export function readRunResults(dir: string): z.infer<typeof resultsSchema> | undefined {
  const path = join(dir, 'run_results.json');
  return existsSync(path) ? readJson(path, resultsSchema) : undefined;
}

const freshnessSchema = z.object({
  results: z.array(z.object({ unique_id: z.string(), max_loaded_at: z.coerce.date().optional() })),
});

/** The ids of the sources that have newer rows now than they had then, by the sources.json of two folders. */
export function fresherSources(nowDir: string, thenDir: string): Set<string> {
  const [now = [], then = []] = [nowDir, thenDir].map((dir) => {
    const path = join(dir, 'sources.json');
    if (existsSync(path)) return readJson(path, freshnessSchema).results;
    throw new HeadwaterError(
      `'source_status:' compares two runs of \`headwater source freshness\`, and there is no ${path}.`,
    );
  });
  const before = new Map(then.map(({ unique_id, max_loaded_at }) => [unique_id, max_loaded_at]));
  const fresher = now.filter(
    ({ unique_id, max_loaded_at }) => max_loaded_at && max_loaded_at > (before.get(unique_id) ?? -Infinity),
  );
  return new Set(fresher.map(({ unique_id }) => unique_id));
}
