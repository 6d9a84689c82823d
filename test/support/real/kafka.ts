import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { eventually } from '../eventually';
import type { Fixtures } from './fixtures';
import { GIVEN } from './settings';

export async function loadKafka({ topics }: Fixtures) {
  const kafka = new Kafka({ brokers: [GIVEN.kafka], logLevel: logLevel.NOTHING, connectionTimeout: 30_000 });
  const [admin, producer] = [
    kafka.admin(),
    kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner }),
  ];
  try {
    await Promise.all([admin.connect(), producer.connect()]);
    const old = (await admin.listTopics()).filter((name) => !name.startsWith('_'));
    if (old.length > 0) await admin.deleteTopics({ topics: old, timeout: 60_000 });
    for (const { name: topic, ends, messages } of topics) {
      // It gives false while the old topic of that name is still there.
      const creation = { topics: [{ topic, numPartitions: ends.length }], waitForLeaders: false };
      await eventually(async () => expect(await admin.createTopics(creation)).toBe(true));
      if (messages.length === 0) continue;
      await producer.send({
        topic,
        messages: messages.map(({ partition, key, value, headers }) => ({
          partition,
          key,
          value,
          headers: Object.fromEntries(headers),
        })),
      });
    }
  } finally {
    await Promise.all([admin.disconnect(), producer.disconnect()]);
  }
}
