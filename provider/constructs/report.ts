import { AnnotationMetadataEntryType, type TerraformStack } from 'cdktf';
import { addCustomSynthesis } from 'cdktf/lib/synthesize/synthesizer';
import { Construct } from 'constructs';
import { HeadwaterError } from '../../core/errors';

type Check = () => (readonly [Construct, string])[];

const ID = 'headwater.checks';

/** Runs a stack's checks when it is complete, and reports all that they find together. */
class Checks extends Construct {
  readonly all: Check[] = [];

  constructor(stack: TerraformStack) {
    super(stack, ID);
    addCustomSynthesis(this, { onSynthesize: () => report(this.all.flatMap((check) => check())) });
  }
}

export function reportAtSynth(stack: TerraformStack, check: Check): void {
  const checks = (stack.node.tryFindChild(ID) as Checks | undefined) ?? new Checks(stack);
  checks.all.push(check);
}

function report(problems: ReturnType<Check>): void {
  // The cdktf and headwater commands set this, and print the annotations themselves. `addError` would add a stack trace.
  if (process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS !== undefined) {
    for (const [construct, message] of problems)
      construct.node.addMetadata(AnnotationMetadataEntryType.ERROR, message);
  } else if (problems.length > 0) {
    const error = new HeadwaterError(
      problems.map(([{ node }, message]) => `${node.path}: ${message}`).join('\n'),
    );
    error.stack = `${error.name}: ${error.message}`;
    throw error;
  }
}
