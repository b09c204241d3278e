export { compileDocument, type Binder } from './document';
export { isHeaderName, isReservedHeader } from './header-names';
export { Parameters, type Render, type Variables } from './parameters';
export { compileRequest, type RenderedRequest, type RequestTemplate } from './request';
export { compileSql, type SqlStatement } from './sql';
