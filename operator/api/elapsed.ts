/** The time between two of a status's times, such as `3m20s`. Without `to`, it ends now. */
export function elapsed(from: string, to: string | undefined, now: number): string {
  const seconds = Math.max(Math.round(((to ? Date.parse(to) : now) - Date.parse(from)) / 1000), 0);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return `${hours}h${minutes}m`;
  return minutes > 0 ? `${minutes}m${seconds % 60}s` : `${seconds}s`;
}
