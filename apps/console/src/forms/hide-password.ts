/** Up to the last @, since a password that was pasted as it is may hold one. */
export const hidePassword = (url: string): string => url.replace(/^([^:/]+:\/\/[^:/@]*:).+@/s, '$1••••••@');
