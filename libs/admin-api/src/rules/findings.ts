const ASKED_AT_ONCE = 4;
const SILENCE_MS = 20_000;
const DEADLINE_MS = 180_000;

/**
 * What the live servers have said during one request. The rules run under the store's lock and cannot wait, so they
 * leave their questions here, and are run again once those are answered.
 */
export class Findings {
  private readonly answers = new Map<string, unknown>();
  private readonly open = new Map<string, () => Promise<unknown>>();

  get complete(): boolean {
    return this.open.size === 0;
  }

  /** `question` holds all that the answer depends on. Undefined while it is open, and if no answer came in time. */
  ask<Answer>(question: readonly unknown[], find: () => Promise<Answer>): Answer | undefined {
    const key = JSON.stringify(question);
    if (!this.answers.has(key)) this.open.set(key, find);
    return this.answers.get(key) as Answer | undefined;
  }

  isOpen(question: readonly unknown[]): boolean {
    return this.open.has(JSON.stringify(question));
  }

  /** Gives up on the rest once no answer has come for a while, or after some minutes. */
  async answerAll(): Promise<void> {
    const questions = [...this.open];
    this.open.clear();
    for (const [key] of questions) this.answers.set(key, undefined);

    let giveUp!: () => void;
    const givenUp = new Promise<void>((resolve) => (giveUp = resolve));
    const [silence, deadline] = [SILENCE_MS, DEADLINE_MS].map((ms) => setTimeout(giveUp, ms));
    const answerInTurn = async (): Promise<void> => {
      for (let next = questions.shift(); next; next = questions.shift()) {
        this.answers.set(next[0], await next[1]());
        silence.refresh();
      }
    };
    try {
      await Promise.race([Promise.all(Array.from({ length: ASKED_AT_ONCE }, answerInTurn)), givenUp]);
    } finally {
      questions.length = 0;
      for (const timer of [silence, deadline]) clearTimeout(timer);
    }
  }
}
