/** These say where a request goes and where it ends. */
const RESERVED = ['host', 'content-length', 'transfer-encoding', 'connection', 'keep-alive', 'upgrade', 'expect'];

export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);

export const isReservedHeader = (name: string): boolean => RESERVED.includes(name.toLowerCase());
