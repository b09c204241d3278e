import type { MigrationInterface } from 'typeorm';
import { AddSessionsAndTails } from './add-sessions-and-tails';
import { CreateStore } from './create-store';

export type Migrations = (new () => MigrationInterface)[];

/** Their number is `FORMAT_VERSIONS.store`. One that is released never changes. */
export const MIGRATIONS: Migrations = [CreateStore, AddSessionsAndTails];
