// Which packages go into the product's bundles. Loading them from node_modules, a thousand files and more, takes each
// process several times as long, and far more memory.
import { readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';

const require = createRequire(import.meta.url);
export const manifestIn = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

/** All others are bundled. These have native code or assets, are mended as they load, or load only when used. */
const INSTALLED = Object.keys(manifestIn('.').dependencies);
/** To `import` one of these, Node would start a lexer of CommonJS that keeps 4 MB in each thread. */
const REQUIRED = /^(@node-rs\/crc32|kafkajs|lz4-napi|reflect-metadata)$/;
/** Nest and TypeORM name every package that they can work with. These are the ones that they need here. */
const USED_PEERS = ['@nestjs/platform-express', 'kafkajs'];
const ABSENT = `module.exports = {};
  throw Object.assign(new Error('This optional package is not in the bundle.'), { code: 'MODULE_NOT_FOUND' });`;

export const packageFolderOf = (path) => /^[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];

function isUnusedPeer(name, importer) {
  const folder = packageFolderOf(importer);
  return folder && manifestIn(folder).peerDependenciesMeta?.[name]?.optional && !USED_PEERS.includes(name);
}

function resolvePackage({ path, importer, namespace }) {
  if (isBuiltin(path)) return undefined;
  const [name] = /^(@[^/]+\/)?[^/]+/.exec(path);
  if (isUnusedPeer(name, importer)) return { path: 'peer', namespace: 'absent' };
  // One for each importer, since esbuild keeps the order of side effects only within a chunk.
  if (REQUIRED.test(path) && namespace !== 'required') return { path, namespace: 'required', suffix: `?${importer}` };
  return INSTALLED.includes(name) ? { path, external: true } : undefined;
}

function requiring(name) {
  const exported = Object.keys(require(name)).filter((key) => key !== 'default');
  return `const loaded = require('${name}'); export default loaded; export const { ${exported} } = loaded;`;
}

const plugin = {
  name: 'bundled-packages',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(@[\w-]+\/)?\w[\w.-]*(\/|$)/ }, resolvePackage);
    onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({ contents: requiring(path) }));
    onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: ABSENT }));
    // Nest's files count on its index to have loaded this, and may be put in an earlier chunk.
    onLoad({ filter: /node_modules\/@nestjs\/.*\.js$/, namespace: 'file' }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      return { contents: /Reflect\.\w*metadata/i.test(source) ? `import 'reflect-metadata';${source}` : source };
    });
    // TypeORM loads its drivers for all kinds of database, and the store is PostgreSQL.
    onLoad({ filter: /node_modules\/typeorm\/driver\/[^/]+\/\w+Driver\.js$/ }, ({ path }) =>
      path.endsWith('/PostgresDriver.js') ? undefined : { contents: '' },
    );
  },
};

/** Options for esbuild. */
export const BUNDLED_PACKAGES = {
  plugins: [plugin],
  // What is unused can be left out only of ES modules, which these two do not offer to Node.
  alias: { 'class-validator': 'class-validator/esm2015/index.js', rxjs: './node_modules/rxjs/dist/esm' },
  // For the packages that are CommonJS.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  // V8 keeps the source in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  // licenses.txt has them whole.
  legalComments: 'none',
};
