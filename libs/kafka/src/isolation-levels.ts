export const READ_UNCOMMITTED = 0;
export const READ_COMMITTED = 1;
