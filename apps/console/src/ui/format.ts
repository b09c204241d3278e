export {
  capitalized,
  counted,
  formatBytes,
  formatCount,
  formatDuration,
  formatFromNow,
  formatRate,
} from '@millrace/api-client';
