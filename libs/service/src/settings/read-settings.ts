import 'reflect-metadata';
import { MillraceError } from '@millrace/contracts';
import { Expose, plainToInstance, Transform } from 'class-transformer';
import { IsOptional, ValidateBy, validateSync } from 'class-validator';
import type { MEANINGS } from './meanings';
import { mistypedSettings } from './mistyped';
import { faultOf, type Rule } from './rules';
import { Variables } from './variables';

export type SettingGroups = Record<string, new () => object>;
export type SettingsOf<Groups extends SettingGroups> = { [Name in keyof Groups]: InstanceType<Groups[Name]> };

type Reader = (variables: Variables) => unknown;

type Variable = keyof typeof MEANINGS;

export interface DeclaredSetting {
  readonly variable: Variable;
  readonly rule: Rule;
  readonly isOptional: boolean;
}

const READERS = Symbol('readers');
const DECLARED = Symbol('declared');

/** By property. */
export const declaredIn = (group: object): Record<string, DeclaredSetting> => ({
  ...(Reflect.getMetadata(DECLARED, group) as object),
});

const readersOf = (group: object): Record<string, Reader> => ({ ...(Reflect.getMetadata(READERS, group) as object) });

/** Fills a property from a variable. It is required unless it has an initial value. No fault quotes the value. */
export function Setting(variable: Variable, rule: Rule, isOptional = false): PropertyDecorator {
  const { parse = String, accepts } = rule;
  return (target, property) => {
    Reflect.defineMetadata(DECLARED, { ...declaredIn(target), [property]: { variable, rule, isOptional } }, target);
    if (isOptional) IsOptional()(target, property);
    Expose({ name: variable })(target, property);
    Transform(({ obj }: { obj: NodeJS.ProcessEnv }) => obj[variable] && parse(obj[variable]))(target, property);
    ValidateBy(
      { name: variable, validator: { validate: (value) => value !== undefined && accepts(value) } },
      { message: ({ value }) => faultOf(variable, rule, value) },
    )(target, property);
  };
}

export const OptionalSetting = (variable: Variable, rule: Rule): PropertyDecorator => Setting(variable, rule, true);

/** Fills a property from several variables. */
export function CompoundSetting(read: Reader): PropertyDecorator {
  return (target, property) => Reflect.defineMetadata(READERS, { ...readersOf(target), [property]: read }, target);
}

function readCompounds(group: object, given: NodeJS.ProcessEnv): string[] {
  const variables = new Variables(given);
  for (const [property, read] of Object.entries(readersOf(group))) Reflect.set(group, property, read(variables));
  return variables.faults;
}

/** Reads the groups that an app uses, and names all their faults at once. An empty variable counts as unset. */
export function readSettings<Groups extends SettingGroups>(
  groups: Groups,
  environment: NodeJS.ProcessEnv,
  defaults: NodeJS.ProcessEnv = {},
): SettingsOf<Groups> {
  const given = { ...defaults, ...Object.fromEntries(Object.entries(environment).filter(([, value]) => value)) };
  const settings = Object.entries(groups).map(([name, group]): [string, object] => [
    name,
    plainToInstance(group, given, { excludeExtraneousValues: true, exposeDefaultValues: true }),
  ]);
  const faults = settings.flatMap(([, group]) => [
    ...validateSync(group).flatMap(({ constraints = {} }) => Object.values(constraints)),
    ...readCompounds(group, given),
  ]);
  if (faults.length > 0) {
    throw new MillraceError(
      'INVALID_SETTING',
      ['Its settings are not valid.', ...faults, ...mistypedSettings(environment)].join('\n  '),
    );
  }
  return Object.fromEntries(settings) as SettingsOf<Groups>;
}
