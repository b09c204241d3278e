import { logToStderr, type Log } from './cache';
import { anyThatRuns, provide, type Program } from './programs';

const chromium = (): Program => ({
  title: 'Chromium',
  // The headless shell comes first: it starts faster, and installs without a desktop's libraries.
  executable: ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'Chromium', 'Google Chrome'],
  folders: ['/Applications/Chromium.app/Contents/MacOS', '/Applications/Google Chrome.app/Contents/MacOS'],
  apt: 'chromium-headless-shell',
  dnf: 'chromium',
  brew: '--cask google-chrome',
  rank: anyThatRuns,
});

/** The path of a browser for tests to drive: `MILLRACE_TEST_CHROMIUM`, or else one that is found or installed. */
export async function findChromium(log: Log = logToStderr): Promise<string> {
  return process.env.MILLRACE_TEST_CHROMIUM || provide(chromium, log);
}
