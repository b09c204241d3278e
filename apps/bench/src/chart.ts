import type { Result } from './heats';
import { digits } from './numbers';

const HEATS = {
  inserts: 'Inserts',
  mix: 'Mix of updates, inserts and deletes',
  'hot-keys': 'Updates to 100 hot keys',
  'far-mix': 'Mix, with 10 ms of round trip to the destination',
  copy: 'First copy',
};
const CONTENDERS = ['cluster', 'debezium', 'direct', 'postgres'];
const TITLE = 'Changes a second, from PostgreSQL to PostgreSQL';

const WIDTH = 760;
const MARGIN = 20;
const ROW = 22;
const BAR = { left: 200, longest: 470, height: 16 };

// It brings its own background, since a page's theme need not be the one that the browser reports.
const STYLE = `
    text { font: 13px system-ui, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
    .title { font-size: 16px; font-weight: bold } .heat { font-weight: bold }
    .paper { fill: #ffffff } .cluster, .direct { fill: #0969da } .debezium, .postgres { fill: #818b98 }
    @media (prefers-color-scheme: dark) {
      text { fill: #f0f6fc }
      .paper { fill: #0d1117 } .cluster, .direct { fill: #4493f8 } .debezium, .postgres { fill: #768390 }
    }`;

const rateOf = ({ figures }: Result): number => figures.changesPerSecond;

function bar(result: Result, fastest: number, y: number): string {
  const { name, title } = result.entrant;
  const length = Math.max(1, Math.round((rateOf(result) / fastest) * BAR.longest));
  return [
    `<text x="${BAR.left - 10}" y="${y}" text-anchor="end">${title}</text>`,
    `<rect class="${name}" x="${BAR.left}" y="${y - 13}" width="${length}" height="${BAR.height}" rx="2"/>`,
    `<text x="${BAR.left + length + 6}" y="${y}">${digits(rateOf(result))}</text>`,
  ].join('');
}

/** An SVG of the race's rates at the usual size. Each bar has its name and figure beside it, so none rests on colour. */
export function chart(results: readonly Result[]): string {
  const groups = Object.entries(HEATS).flatMap(([name, title]) => {
    const inHeat = results.filter(({ heat, size }) => heat.name === name && size === 1);
    const bars = CONTENDERS.flatMap((contender) => inHeat.filter(({ entrant }) => entrant.name === contender));
    return bars.length > 0 ? { title, bars } : [];
  });
  if (groups.length === 0)
    throw new Error('It shows the parts race and copy at size 1, of which no backlog was timed.');
  const fastest = Math.max(...groups.flatMap(({ bars }) => bars.map(rateOf)));
  const inWords = groups.map(
    ({ title, bars }) =>
      `${title}: ${bars.map((each) => `${each.entrant.title}: ${digits(rateOf(each))}`).join('; ')}.`,
  );
  let y = MARGIN + 12;
  const marks = [
    `<text class="title" x="${MARGIN}" y="${y}">${TITLE}</text>`,
    ...groups.flatMap(({ title, bars }) => [
      `<text class="heat" x="${MARGIN}" y="${(y += ROW * 1.5)}">${title}</text>`,
      ...bars.map((each) => bar(each, fastest, (y += ROW))),
    ]),
  ];
  const height = y + MARGIN;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-labelledby="title figures">
  <title id="title">${TITLE}</title>
  <desc id="figures">${inWords.join(' ')}</desc>
  <style>${STYLE}
  </style>
  <rect class="paper" width="${WIDTH}" height="${height}" rx="6"/>
  ${marks.join('\n  ')}
</svg>
`;
}
