import process from 'node:process';

/** Ends the output with one plain line of counts. A suite that could not load counts as a failure. */
export default class CountReporter {
  onRunComplete(_contexts, results) {
    const skipped = new Set(
      results.testResults
        .flatMap((file) => file.testResults)
        .filter((test) => test.status === 'pending')
        .flatMap(
          (test) => [...test.ancestorTitles, test.title].find((title) => title.includes('(needs ')) ?? [],
        ),
    );
    const failed = results.numFailedTests + results.numRuntimeErrorTestSuites;
    const pending = results.numPendingTests > 0 ? `, ${results.numPendingTests} skipped` : '';
    process.once('exit', () => {
      for (const title of skipped) process.stdout.write(`skipped: ${title}\n`);
      process.stdout.write(`${results.numPassedTests} passed, ${failed} failed${pending}\n`);
    });
  }
}
