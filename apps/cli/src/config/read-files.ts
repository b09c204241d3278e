import type { Config } from '@millrace/api-client';
import { ConfigFiles, type FileFault, showPlace } from '@millrace/config-file';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { Failure } from '../shell/failure';
import type { Io } from '../shell/io';

export function readFiles(paths: readonly string[], io: Io): Promise<ConfigFiles> {
  return ConfigFiles.read(paths, io, io.env);
}

export function failureOfFiles(faults: readonly FileFault[], code: ExitCode = EXIT.badInput): Failure {
  const placed = faults.map(({ place, ...fault }) => ({ ...fault, where: place && showPlace(place) }));
  return new Failure(placed, code);
}

/** The files' own faults, and those that the API has `found`, each with its file and line. */
export function faultsIn(files: ConfigFiles, found: readonly FileFault[] = [], code?: ExitCode): Failure {
  return failureOfFiles(files.withFaults(found), code);
}

export function soundConfigOf(files: ConfigFiles): Config {
  const { config, faults } = files;
  if (!config || faults.length > 0) throw faultsIn(files);
  return config;
}
