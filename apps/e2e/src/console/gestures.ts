import type { Locator, Page } from '@millrace/testing';
import type { Visit } from '../support/console-rig';
import { button } from './parts';

export const link = (within: Page | Locator, name: string) => within.getByRole('link', { name, exact: true });

export async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Presses a dialog's button, and waits until that has worked. */
export async function confirm(page: Page, action: string) {
  const submit = button(page.getByRole('dialog'), action);
  await submit.click();
  await submit.waitFor({ state: 'detached' });
}

export async function auditBothThemes({ page, audit }: Visit) {
  await page.emulateMedia({ colorScheme: 'dark' });
  await audit(['color-contrast', 'link-in-text-block']);
  await page.emulateMedia({ colorScheme: 'light' });
  await audit();
}

export const overflowsSideways = (page: Page) =>
  page.evaluate('document.documentElement.scrollWidth > document.documentElement.clientWidth');
