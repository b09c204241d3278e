import { holdYoungGeneration } from '@millrace/heap';

holdYoungGeneration();
await import('./wiring');
