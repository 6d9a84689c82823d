// The real servers that the suites are pointed at, if any. docs/testing.md explains each variable.

const given = (name: string) => process.env[`HEADWATER_TEST_${name}`] || undefined;

export const GIVEN = {
  url: given('URL'),
  systemUrl: given('SYSTEM_URL'),
  restart: given('RESTART'),
  postgres: given('POSTGRES'),
  mysql: given('MYSQL'),
  kafka: given('KAFKA'),
  registry: given('REGISTRY'),
};

/** Whether the client's suites run on a real Materialize, and not on the sandbox. */
export const REAL = GIVEN.url !== undefined;
