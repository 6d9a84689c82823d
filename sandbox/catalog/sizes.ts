export interface ReplicaSize {
  readonly size: string;
  readonly processes: number;
  readonly workers: number;
  readonly credits: number;
}

const CENTICREDITS = [25, 50, 100, 200, 300, 400, 600, 800, 1200, 1600, 3200, 6400];
const LEGACY = ['3xsmall', '2xsmall', 'xsmall', 'small', 'medium', 'large', 'xlarge', '2xlarge'];
const M1 = {
  nano: 0.75,
  micro: 1.5,
  xsmall: 3,
  small: 6,
  medium: 9,
  large: 12,
  '1.5xlarge': 18,
  '2xlarge': 24,
  '3xlarge': 36,
  '4xlarge': 48,
  '8xlarge': 96,
};

function sized(size: string, credits: number): ReplicaSize {
  return { size, credits, processes: 1, workers: Math.ceil(credits * 2) };
}

/** The names are those of Materialize Cloud and of its test images. The sandbox runs them all alike. */
export const REPLICA_SIZES: readonly ReplicaSize[] = [
  ...CENTICREDITS.map((centicredits) => sized(`${centicredits}cc`, centicredits / 100)),
  ...[128, 256, 512].map((credits) => sized(`${credits}C`, credits)),
  ...Object.entries(M1).map(([name, credits]) => sized(`M.1-${name}`, credits)),
  ...LEGACY.map((name, index) => sized(name, 2 ** index / 4)),
  ...[1, 2, 4, 8].flatMap((processes) =>
    [1, 2, 4, 8, 16, 32].map((workers) => ({
      size: `scale=${processes},workers=${workers}`,
      processes,
      workers,
      credits: processes,
    })),
  ),
];
