/** Whether a host is this machine. An IPv6 address may be in a URL's brackets. */
export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(host);
