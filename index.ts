export * from './provider/constructs';
