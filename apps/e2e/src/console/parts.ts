import type { Locator, Page } from '@millrace/testing';

export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });

export const filterOf = (page: Page) => page.getByRole('textbox', { name: /^Filter of/ });

export const tableIn = (page: Page, name: string) =>
  page.getByRole('listbox', { name: 'Tables' }).getByRole('option', { name: `public.${name}` });

/** Enter checks the connection, and Enter again goes on. */
export async function connect(page: Page, address: string, label = 'URL') {
  await page.getByLabel(label, { exact: true }).fill(address);
  await page.keyboard.press('Enter');
  await page.getByText('The connection works.').waitFor();
  await page.keyboard.press('Enter');
}
