export * from './bell';
export * from './dead-letter-run';
export * from './pump';
export * from './resume-point';
export * from './silence-watch';
export * from './throttled-task';
export * from './turnstile';
